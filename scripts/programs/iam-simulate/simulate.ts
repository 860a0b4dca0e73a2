// For each line of standard input, a JSON list of simulations, prints a line with the evaluator's verdict on each.

import { createInterface } from "node:readline";
import { runSimulation, type Simulation } from "@cloud-copilot/iam-simulate";

async function verdict(simulation: Simulation): Promise<string> {
  const outcome = await runSimulation(simulation, { simulationMode: "Strict" });
  if (outcome.resultType !== "single") {
    return `no verdict: ${JSON.stringify(outcome)}`;
  }
  // A request that lost a key would be denied for that reason alone, and prove nothing.
  const ignored = outcome.result.ignoredContextKeys ?? [];
  return ignored.length > 0 ? `no verdict: it ignored ${ignored.join(", ")}` : outcome.overallResult;
}

for await (const line of createInterface({ input: process.stdin })) {
  const simulations = JSON.parse(line) as Simulation[];
  console.log(JSON.stringify(await Promise.all(simulations.map(verdict))));
}
