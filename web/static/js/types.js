/** The shapes that the server's JSON API speaks. */

/**
 * @typedef {"a" | "b"} Side
 * @typedef {"yes" | "no" | "unsure"} Answer
 * @typedef {"a_much" | "a_slightly" | "both_good" | "both_bad" | "b_slightly" | "b_much"} Choice
 * @typedef {"pending" | "success" | "failure" | "deviation" | "unverifiable"} Verdict
 */

/**
 * @typedef {object} State
 * @property {{microphone_checked: boolean, votes: number} | null} participant
 * @property {Agents} agents
 * @property {Battle | null} battle
 */

/**
 * @typedef {object} Agents
 * @property {"preparing" | "ready" | "unavailable"} status
 * @property {string | null} message
 * @property {number | null} done_bytes
 * @property {number | null} total_bytes
 */

/**
 * @typedef {object} Battle
 * @property {string} id
 * @property {"call" | "in_call" | "question" | "vote" | "voted" | "void"} step
 * @property {Side | null} side
 * @property {"dropped" | "not_connected" | "not_heard" | null} retry Why the last attempt failed.
 * @property {number} time_limit_seconds
 * @property {Card} card
 * @property {{text: string, choices: string[]} | null} question
 * @property {Record<Side, Answer | null>} answers
 * @property {Reveal | null} reveal
 */

/**
 * @typedef {object} Card
 * @property {string} title
 * @property {string} situation
 * @property {string} goal
 * @property {string} today
 * @property {{label: string, text: string}[]} facts
 * @property {string[]} fallbacks
 */

/** @typedef {{a: RevealedCall, b: RevealedCall, choice: Choice}} Reveal */

/**
 * @typedef {object} RevealedCall
 * @property {string} agent
 * @property {string} description
 * @property {Verdict | null} verdict Null when the scenario has no task to grade.
 * @property {string[]} reasons
 */

export {};
