//! Reads a ProviderConfig with its Secret, and says on the object whether that worked.

use std::convert::Infallible;
use std::sync::Arc;

use aws_credential_types::Credentials;
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use aws_types::os_shim_internal::{Env, Fs};
use futures::StreamExt;
use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::controller::Action;
use kube::runtime::{Controller, watcher};
use kube::{Api, Client, ResourceExt};
use provider_emr_core::Verdict;
use provider_emr_core::api::{
    self, AssumeRole, CredentialsSource, ProviderConfigSpec, ProviderConfigStatus, Scope, SecretKey,
};
use serde_json::json;

use crate::aws::Failure;
use crate::kubernetes::{Kubernetes, brief, field};

/// The provider config of a JobRun that names none. It needs no object.
pub const DEFAULT: &str = "default";

/// How to call AWS: all that a ProviderConfig and its Secret say.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Access {
    /// Without these, the AWS SDK finds credentials itself.
    pub keys: Option<Credentials>,
    pub role: Option<AssumeRole>,
    pub endpoint: Option<String>,
}

/// Reads the provider config of that `name` from the API server. A cache could miss a new `default`,
/// and so start a job in the account of the pod's own credentials.
pub async fn access(client: &Client, name: &str) -> Result<Access, Failure> {
    let read = match configs(client).get_opt(name).await {
        Ok(Some(config)) => read(client, &config).await,
        Ok(None) if name == DEFAULT => Ok(Access::default()),
        Ok(None) => Err(Failure::denied("it does not exist; create it, or name another")),
        Err(error) => Err(unreadable("it", &error)),
    };
    read.map_err(|failure| unusable(name, failure))
}

/// `failure`, as a fault of the provider config of that `name`.
pub fn unusable(name: &str, Failure { kind, message }: Failure) -> Failure {
    let group = Scope::Cluster.group();
    Failure {
        kind,
        message: format!("cannot use the ProviderConfig `{name}` of {group}: {message}"),
    }
}

async fn read(client: &Client, config: &DynamicObject) -> Result<Access, Failure> {
    let spec: ProviderConfigSpec =
        api::read("spec", field(config, "spec")).map_err(Failure::denied)?;
    if spec.endpoint.as_deref().is_some_and(|endpoint| !is_url(endpoint)) {
        let fix = "`spec.endpoint` must be a URL, such as `https://example.com:8443`";
        return Err(Failure::denied(fix));
    }
    let is_role = |arn: &str| arn.starts_with("arn:") && arn.contains(":role/");
    if spec.assume_role.as_ref().is_some_and(|role| !is_role(&role.role_arn)) {
        let fix = "`spec.assumeRole.roleArn` must be an ARN, such as `arn:aws:iam::111122223333:role/emr`";
        return Err(Failure::denied(fix));
    }
    let source = spec.credentials.map(|it| (it.source, it.secret_ref));
    let keys = match source {
        None | Some((CredentialsSource::Default, None)) => None,
        Some((CredentialsSource::Secret, Some(secret))) => Some(keys(client, &secret).await?),
        Some(_) => {
            let fix =
                "`spec.credentials` needs `secretRef` with `source: Secret`, and only with it";
            return Err(Failure::denied(fix));
        }
    };
    Ok(Access { keys, role: spec.assume_role, endpoint: spec.endpoint })
}

fn is_url(text: &str) -> bool {
    let uri = text.parse::<http::Uri>();
    uri.is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
}

async fn keys(client: &Client, reference: &SecretKey) -> Result<Credentials, Failure> {
    let SecretKey { namespace, name, key } = reference;
    let place = format!("the Secret `{namespace}/{name}`");
    let secret = Api::<Secret>::namespaced(client.clone(), namespace).get_opt(name).await;
    let secret = secret.map_err(|error| unreadable(&place, &error))?;
    let secret =
        secret.ok_or_else(|| Failure::denied(format!("{place} does not exist; create it")))?;
    let Some(file) = secret.data.as_ref().and_then(|data| data.get(key)) else {
        let fix = format!("{place} has no key `{key}`; correct `spec.credentials.secretRef.key`");
        return Err(Failure::denied(fix));
    };
    // The parser's own errors can quote a line of the file.
    keys_in(&String::from_utf8_lossy(&file.0)).await.ok_or_else(|| {
        Failure::denied(format!(
            "`{key}` in {place} must be an AWS credentials file in UTF-8, with `aws_access_key_id` \
             and `aws_secret_access_key` under `[default]`, and with no `role_arn`, which goes in \
             `spec.assumeRole`"
        ))
    })
}

async fn keys_in(file: &str) -> Option<Credentials> {
    let file = file.trim_start_matches('\u{feff}');
    let files = EnvConfigFiles::builder().with_contents(EnvConfigFileKind::Credentials, file);
    let (no_files, no_variables) = (Fs::from_slice(&[]), Env::from_slice(&[]));
    let profile = aws_config::profile::load(&no_files, &no_variables, &files.build(), None).await;
    let profile = profile.ok()?;
    let value = |name| profile.get(name).filter(|value| !value.is_empty());
    if value("role_arn").is_some() {
        return None;
    }
    let (id, secret) = (value("aws_access_key_id")?, value("aws_secret_access_key")?);
    Some(Credentials::new(id, secret, value("aws_session_token").map(Into::into), None, "Secret"))
}

fn unreadable(what: &str, error: &kube::Error) -> Failure {
    Failure::unanswered(format!("{what} cannot be read: {}", brief(error)))
}

/// Keeps the condition `Ready` of each ProviderConfig current. Secrets are not watched, since that
/// would hold all of a cluster's in memory, so a change to one shows within `poll`.
pub async fn control(kubernetes: &Kubernetes, poll: SignedDuration) {
    let reconcile = |config: Arc<DynamicObject>, client: Arc<Client>| async move {
        if let Err(error) = report(&client, &config).await {
            let error = brief(&error);
            tracing::warn!(provider_config = config.name_any(), error, "cannot write status");
        }
        Ok::<_, Infallible>(Action::await_change())
    };
    let polls = futures::stream::repeat(poll.unsigned_abs()).then(tokio::time::sleep);
    Controller::new_with(configs(&kubernetes.watches), watcher::Config::default(), resource())
        .reconcile_all_on(polls)
        .run(reconcile, |_, _, _| Action::await_change(), Arc::new(kubernetes.calls.clone()))
        .for_each(|_| std::future::ready(()))
        .await;
}

async fn report(client: &Client, config: &DynamicObject) -> kube::Result<()> {
    let message = read(client, config).await.err().map(|failure| failure.message);
    let holds = message.is_none();
    let reason = if holds { "Available" } else { "Unavailable" };
    let status = api::read::<ProviderConfigStatus>("status", field(config, "status"));
    let before = status.unwrap_or_default().conditions;
    let generation = config.metadata.generation.unwrap_or_default();
    let verdict = Verdict { kind: "Ready", holds, reason, message };
    let conditions = [verdict.condition(generation, &before, Timestamp::now())];
    if before != conditions {
        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": config.metadata.resource_version},
            "status": {"conditions": conditions},
        }));
        configs(client).patch_status(&config.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(())
}

fn configs(client: &Client) -> Api<DynamicObject> {
    Api::all_with(client.clone(), &resource())
}

fn resource() -> ApiResource {
    let kind = GroupVersionKind::gvk(Scope::Cluster.group(), api::VERSION, "ProviderConfig");
    ApiResource::from_gvk(&kind)
}
