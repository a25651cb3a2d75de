"""Tool schemas: each tool's parameters, and the steps that it runs."""
