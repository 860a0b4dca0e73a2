//! The step's input, and the settings that it holds or names.

use serde_json::Value;

use super::requirements::Requirements;
use super::response::Response;
use crate::api::{self, AwsProvider, Compose, FinishedRuns, Input};
use crate::checks::{Check, Findings};
use crate::settings::Settings;
use crate::text::{present, scalar, shown};
use crate::wire::proto::RunFunctionRequest;
use crate::wire::{self, Mismatch};

/// The name under which the EnvironmentConfig is required.
const SETTINGS: &str = "settings";
const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

/// What a pipeline step is asked to do.
pub struct Step {
    pub compose: Option<Compose>,
    pub fetch: Fetch,
}

/// What came of looking for the settings.
pub enum Fetch {
    /// Crossplane has not answered a requirement yet. That is not the same as missing.
    Pending,
    /// They are missing or invalid, and a finding says so. If they could be read, they still say
    /// what becomes of an ended run: one that is kept may start again.
    Unusable(Option<FinishedRuns>),
    Found(Box<Settings>),
}

impl Step {
    /// Reads the input, unless it is unreadable, and requires the settings that it names.
    pub fn read(
        request: &RunFunctionRequest,
        response: &Response,
        requirements: &mut Requirements<'_>,
        findings: &mut Findings,
    ) -> Result<Option<Self>, wire::Error> {
        let input = match &request.input {
            Some(input) => wire::decode_wholly(input, &[])?
                .map_err(|all| all.into_iter().map(|it| it.within("input")).collect()),
            // An input that was forgotten must not read as "compose nothing", which deletes all.
            None => Err(vec![Mismatch::absent(
                "input",
                "give the step an `Input`, such as one with `compose: JobRun`",
            )]),
        };
        let Some(input) = findings.wholly_shaped::<Input>(input) else {
            return Ok(None);
        };
        let Input { api_version, kind, compose, settings_from, .. } = &input;
        let (compose, source) = (*compose, present(settings_from).map(str::to_owned));
        for (field, found, expected) in
            [("apiVersion", api_version, Input::API_VERSION), ("kind", kind, "Input")]
        {
            if found != expected {
                let message = format_args!("{} is not known; write `{expected}`", shown(found));
                findings.invalid(format_args!("input.{field}"), message);
            }
        }
        let Input { providers, defaults, finished_runs, guardrails, .. } = input;
        let inline = api::Settings { providers, defaults, finished_runs, guardrails };
        if source.is_some() && inline != api::Settings::default() {
            let message =
                "stands in place of the other settings; move them into the EnvironmentConfig";
            findings.invalid("input.settingsFrom", message);
        }
        if findings.blocking() {
            return Ok(None);
        }

        let (root, settings) = match source {
            None => ("input", Some(inline)),
            Some(name) => {
                let api_version = "apiextensions.crossplane.io/v1beta1";
                match requirements.object(SETTINGS, api_version, "EnvironmentConfig", &name) {
                    None => return Ok(Some(Self { compose, fetch: Fetch::Pending })),
                    Some(answer) => {
                        let object = answer.first().map(|item| item.resource.as_ref());
                        ("settings", fetched(&name, object, findings)?)
                    }
                }
            }
        };
        let environment = environment(response)?;
        let finished_runs = settings.as_ref().map(|it| it.finished_runs.unwrap_or_default());
        let settings =
            settings.and_then(|settings| Settings::check(root, settings, &environment, findings));
        Ok(Some(Self {
            compose,
            fetch: settings.map(Box::new).map_or(Fetch::Unusable(finished_runs), Fetch::Found),
        }))
    }

    /// The provider family for new resources. A cluster's Stack is Upjet's, so its roles are too.
    pub fn family(&self) -> Option<AwsProvider> {
        match self.compose {
            Some(Compose::Cluster) => Some(AwsProvider::Upjet),
            _ => self.settings().map(|settings| settings.aws_provider),
        }
    }

    pub fn settings(&self) -> Option<&Settings> {
        match &self.fetch {
            Fetch::Found(settings) => Some(settings),
            Fetch::Pending | Fetch::Unusable(_) => None,
        }
    }

    pub fn finished_runs(&self) -> Option<FinishedRuns> {
        match &self.fetch {
            Fetch::Found(settings) => Some(settings.finished_runs),
            Fetch::Unusable(said) => *said,
            Fetch::Pending => None,
        }
    }
}

fn fetched(
    name: &str,
    object: Option<&[u8]>,
    findings: &mut Findings,
) -> Result<Option<api::Settings>, wire::Error> {
    let Some(object) = object else {
        let message = format_args!(
            "the EnvironmentConfig `{name}` does not exist; ask the platform team to apply it, \
             with `data: {{}}` if there is nothing to set"
        );
        findings.add(Check::SETTINGS, "input.settingsFrom", message);
        return Ok(None);
    };
    let settings = wire::decode_wholly(object, &["data"])?;
    for Mismatch { field, problem } in settings.as_ref().err().into_iter().flatten() {
        let field = field.replacen("data", "settings", 1);
        let message = format_args!("{problem} (in the EnvironmentConfig `{name}`)");
        findings.add(Check::SETTINGS, field, message);
    }
    Ok(settings.ok())
}

/// The defaults in Crossplane's environment. Its other keys are other functions' business.
fn environment(response: &Response) -> Result<api::Defaults, wire::Error> {
    let key = |name| -> Result<Option<String>, wire::Error> {
        let value =
            wire::sound(wire::decode_at::<Value>(response.context(), &[ENVIRONMENT, name]))?;
        Ok(value.ok().as_ref().and_then(scalar))
    };
    Ok(api::Defaults {
        aws_account_id: key("awsAccountID")?,
        eks_oidc: key("eksOIDC")?,
        provider_config_name: key("providerConfigName")?,
        kubernetes_provider_config_name: key("kubernetesProviderConfigName")?,
        release: key("release")?,
    })
}
