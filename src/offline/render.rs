//! `function-emr render`.

use std::path::PathBuf;

use function_emr_core::yaml;
use function_emr_preview::{Moment, Object, Point, Render, ResolvedClaim, plan};

use super::inputs::Inputs;
use super::{Error, Verdict, emit, findings, observed_files, report, report_error};

/// Reconcile a claim once, and print the result as `crossplane render` does
///
/// Needs no Docker and no cluster. Findings go to standard error.
#[derive(Debug, clap::Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = AFTER_HELP, after_long_help = [AFTER_HELP, DETAILS].join("\n\n"))]
pub struct Command {
    #[command(flatten)]
    inputs: Inputs,

    /// Also print the function's results, as objects of the kind Result
    #[arg(short = 'r', long)]
    include_function_results: bool,

    /// Print the composite with its metadata and spec, for `crossplane beta validate`
    #[arg(short = 'x', long)]
    include_full_xr: bool,

    /// First run the claim as far as wave-N, end, or [STEP:]submitted, running, succeeded or failed
    #[arg(long, value_name = "POINT")]
    until: Option<Point>,

    /// Write composite.yaml, observed.yaml and required.yaml of that point there, for `crossplane render`
    #[arg(long, value_name = "DIR", requires = "until")]
    write_observed: Option<PathBuf>,
}

/// What `--help` adds to `-h`. clap does not wrap it.
const DETAILS: &str = include_str!("help/render.txt");

const AFTER_HELP: &str = "\
Examples:
  function-emr render examples/wordcount/claim.yaml
  function-emr render examples/wordcount/claim.yaml --observed examples/wordcount/observed/wave-3.yaml
  function-emr render examples/wordcount/claim.yaml --until failed --write-observed /tmp/failed

Exit status: 0 fine, 1 blocking findings, 2 unreadable input or usage.";

impl Command {
    pub fn run(&self) -> Result<Verdict, Error> {
        if let Some(point) = &self.until {
            return self.run_until(point);
        }
        let mut verdict = Verdict::Fine;
        for (resolved, render) in self.inputs.run(Render::of)? {
            self.print(&render)?;
            if self.report_on(&resolved, &render) == Verdict::Blocked {
                verdict = Verdict::Blocked;
            }
        }
        Ok(verdict)
    }

    fn run_until(&self, point: &Point) -> Result<Verdict, Error> {
        let mut results = self.inputs.run_one("--until", |resolved, function| {
            // Names derive from the uid, and Crossplane 2's CLI makes one up where there is none.
            let resolved = resolved.clone().with_uid();
            let moment = Moment::at(point, &resolved, &plan::world(&resolved), function)?;
            Ok((Render::in_world(&resolved, &moment.world, function)?, moment))
        })?;
        let Some((resolved, (render, moment))) = results.pop() else { return Ok(Verdict::Fine) };
        let verdict = self.report_on(&resolved, &render);
        plan::presumed_notes(&resolved).iter().for_each(|note| report(&findings::note(note)));
        if let Some(why) = moment.shortfall {
            let mut message = format!("the claim does not get as far as --until asks: {why}");
            if self.inputs.sources.calls_a_server() {
                message +=
                    " (a server goes by its own time, so leave --function out to reach a tick)";
            }
            let error = Error::Usage(message);
            if !render.blocked {
                return Err(error);
            }
            // The findings are the cause, and the exit status says so.
            report_error(&error);
            return Ok(verdict);
        }
        if let Some(folder) = &self.write_observed {
            let note = match render.composite {
                Some(_) => observed_files::write(folder, &render, moment.world.clock)?,
                None => "the pipeline stops, so --write-observed has changed no file".to_owned(),
            };
            report(&findings::note(&note));
        }
        self.print(&render).map(|()| verdict)
    }

    fn print(&self, render: &Render) -> Result<(), Error> {
        let mut composite = render.composite.clone();
        if let Some(composite) = composite.as_mut().filter(|_| self.include_full_xr) {
            for part in ["metadata", "spec"] {
                composite.set(&[part], render.observed_composite.at(&[part]).clone());
            }
        }
        let results = render.results.iter().filter(|_| self.include_function_results);
        let mut objects = composite.iter().chain(&render.resources).chain(results);
        objects.try_for_each(|object| emit(&format!("---\n{}", yaml::to_string(object))))
    }

    /// Puts the findings and notes on standard error.
    fn report_on(&self, resolved: &ResolvedClaim, render: &Render) -> Verdict {
        render.findings.iter().for_each(|finding| report(&findings::finding(finding)));
        resolved.notes().iter().for_each(|note| report(&findings::note(note)));
        self.inputs.sources.fail_on.verdict(render.blocked, !render.findings.is_empty())
    }
}
