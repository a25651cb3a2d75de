"""One call: the conversation loop, its endings, and its link to the agent."""
