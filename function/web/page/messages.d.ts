// What the page and its worker send each other.

import type { Draft } from "./view";

/** What the page asks of its worker. Without a draft, it asks for the examples. */
export type Job = { draft?: Draft; runner?: string };
export type Reply = { json: string } | { crash: string };
