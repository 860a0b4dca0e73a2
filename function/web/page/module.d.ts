// The exports of src/browser.rs. wasm-bindgen writes module.js.

export default function init(): Promise<unknown>;
export function examples(): string;
export function evaluate(draft: string, runner?: string): Promise<string>;
