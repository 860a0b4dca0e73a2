// What the module takes and gives. The Rust types of the same names say what each field means.

export type Example = { name: string; claim: string; settings: string };
export type Step = { make: string } | { refuse: string } | "succeed" | "fail" | "next" | "end";
export type Draft = { claim: string; settings: string; steps: Step[] };
export type Outcome = { view?: View; fault?: Fault };

export type Place = { file: string; line: number; column: number };
export type Fault = { place?: Place; message: string };
export type Finding = Fault & { level: "Block" | "Warn"; field: string; check: string };
export type Grant = { access: string; resource: string; reason: string; field?: string };
export type Offer = { label: string; step: Step };
export type Slot = { key: string; isLane: boolean; from: string[] };
export type Column = { wave: number; slots: Slot[] };
export type Condition = { name: string; status: string; reason: string; message: string };

export type Claim = {
  kind: string;
  name: string;
  phase: string;
  headline: string;
  conditions: Condition[];
  status: string;
};

export type Resource = {
  key: string;
  kind: string;
  waitsFor: string[];
  state: string;
  caption: string;
  offers: Offer[];
  manifest: string;
  documents: { field: string; text: string }[];
};

export type View = {
  claim: Claim;
  isHeld: boolean;
  findings: Finding[];
  notes: string[];
  grants: Grant[];
  notGranted: Grant[];
  resources: Resource[];
  columns: Column[];
  taken: Step[];
  next: Offer | null;
};

/** What the page asks of its worker. Without a draft, it asks for the examples. */
export type Job = { draft?: Draft; runner?: string };
export type Reply = { json: string } | { crash: string };
