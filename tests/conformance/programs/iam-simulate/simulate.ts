// Reads a JSON list of simulations from standard input, and prints the evaluator's verdict on each.

import { json } from "node:stream/consumers";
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

const simulations = (await json(process.stdin)) as Simulation[];
console.log(JSON.stringify(await Promise.all(simulations.map(verdict))));
