// Generated from function/web/src by `make generate`. Do not edit.

export type BorrowedRole = {
/**
 * What a sentence calls it.
 */
name: string,
/**
 * What the job needs of it.
 */
needs: Array<Grant>,
/**
 * What its owner is to add to it: a title, and JSON.
 */
documents: Array<[string, string]>, };

export type Claim = { kind: string,
/**
 * With its namespace.
 */
name: string,
/**
 * `status.phase`, or a word in its place for a kind that has none.
 */
phase: string,
/**
 * The one message that is shown under the phase.
 */
headline: string, conditions: Array<Condition>,
/**
 * The rest of its status, as YAML.
 */
status: string, };

export type Clock = {
/**
 * In RFC 3339, with the offset of the schedule's zone.
 */
now: string,
/**
 * The step to the next tick, request or restart, and its time.
 */
next: [Offer, string] | null,
/**
 * Why the latest step was left out, if it names no time.
 */
problem: string | null, };

export type Column = { wave: number, slots: Array<Slot>, };

export type Condition = { name: string, status: string, reason: string, message: string, };

/**
 * What `function-emr import` makes of the requests in the claim's editor.
 */
export type Conversion = {
/**
 * A SparkJob for each request, as YAML.
 */
claim: string,
/**
 * What is left out or changed, and what the settings must have.
 */
notes: Array<string>,
/**
 * The entries of `guardrails.allow` that the last note introduces. They are indented for
 * the settings of the first example, so that they can be pasted there.
 */
allow: string, };

export type Document = { field: string, text: string, };

/**
 * All that a view depends on.
 */
export type Draft = {
/**
 * YAML or JSON that holds a claim, a composite or a StartJobRun request.
 */
claim: string,
/**
 * The platform's EnvironmentConfig. Empty stands for an unrestricted one.
 */
settings: string,
/**
 * What has happened since the claim was applied.
 */
steps: Array<UserStep>,
/**
 * When it is applied, in RFC 3339. The module has no clock, so the page reads its own.
 */
now?: string, };

/**
 * A claim to start from.
 */
export type Example = {
/**
 * Its folder, and its file's name unless that is `claim.yaml`.
 */
name: string,
/**
 * The claim's text.
 */
claim: string,
/**
 * The text of the settings that go with it.
 */
settings: string, };

/**
 * Why there is no view.
 */
export type Fault = {
/**
 * Where the text is at fault, if it is.
 */
place?: Place,
/**
 * The fault and its fix.
 */
message: string, };

/**
 * A problem with a claim, its settings or its resources.
 */
export type Finding = {
/**
 * Whether it holds the claim.
 */
level: Level,
/**
 * Where the field is, or else the nearest one around it.
 */
place?: Place,
/**
 * A path such as `spec.jobParams.sparkEntryPointArgs[2]`.
 */
field: string,
/**
 * The name of the check.
 */
check: string,
/**
 * The problem and its fix.
 */
message: string, };

/**
 * Something that a role has, or that is asked for it.
 */
export type Grant = {
/**
 * Which role, where the claim has several.
 */
role?: string,
/**
 * A word such as `read` or `write`, or else an IAM action.
 */
access: string,
/**
 * What it is on.
 */
resource: string,
/**
 * Why it is asked for, or kept.
 */
reason: string,
/**
 * The field of the claim that asks for it.
 */
field?: string,
/**
 * Whether the claim is known to ask for it.
 */
asked: boolean,
/**
 * Whether the role loses it once the running job has ended.
 */
untilJobEnds?: boolean, };

/**
 * What a check's findings do.
 */
export type Level = "Block" | "Warn" | "Ignore";

/**
 * A step that can be taken now.
 */
export type Offer = { label: string, step: UserStep, };

/**
 * The result of evaluating a draft. It has exactly one of its fields.
 */
export type Outcome = { view?: View, conversion?: Conversion, fault?: Fault, };

/**
 * A position in a file.
 */
export type Place = {
/**
 * The file, as the user named it.
 */
file: string,
/**
 * Counted from 1.
 */
line: number,
/**
 * Counted from 1, in characters.
 */
column: number, };

export type Resource = { key: string, kind: string,
/**
 * For the run of a tick or of a backfill, that tick's date and time in the job's zone.
 */
tick: string | null, waitsFor: Array<string>, state: State,
/**
 * Where its manifest comes from.
 */
caption: string, offers: Array<Offer>,
/**
 * YAML. Empty if it is never emitted.
 */
manifest: string,
/**
 * The policies and templates that the manifest holds as one line of JSON.
 */
documents: Array<Document>, };

export type Setback = { key: string,
/**
 * `Refused` or `Failed`.
 */
state: State, message: string,
/**
 * The step that ends it.
 */
remedy: Offer | null, };

/**
 * A resource, or the lane in which its wire crosses a later column.
 */
export type Slot = { key: string, isLane: boolean,
/**
 * The keys of the slots in the column before that have a wire to this one.
 */
from: Array<string>, };

/**
 * How far a resource has got.
 */
export type State = "Held" | "Waiting" | "Creating" | "Refused" | "Ready" | "Running" | "Succeeded" | "Failed" | "Cancelled" | "Gone";

/**
 * Something that the user makes happen.
 */
export type UserStep = { "make": string } | { "refuse": string } | "succeed" | "fail" | "next" | "end" | "wait" | { "advance": number } | { "setTime": string };

/**
 * A claim's plan, and how far the steps have brought it.
 */
export type View = { claim: Claim,
/**
 * Only a SparkJob goes by the time.
 */
clock: Clock | null,
/**
 * Whether the plan is blocked before its first wave, so that there is nothing to step through.
 */
createsNothing: boolean, findings: Array<Finding>, setbacks: Array<Setback>, notes: Array<string>, grants: Array<Grant>, notGranted: Array<Grant>,
/**
 * The role of a job that makes none.
 */
borrowedRole: BorrowedRole | null,
/**
 * In the order of the graph.
 */
resources: Array<Resource>, columns: Array<Column>,
/**
 * The draft's steps, but for those that could not be taken.
 */
taken: Array<UserStep>,
/**
 * The steps that lead to the moment before this one.
 */
back: Array<UserStep> | null,
/**
 * What happens next if all goes well.
 */
next: Offer | null, };
