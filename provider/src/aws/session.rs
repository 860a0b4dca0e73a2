//! A client of EMR for each provider config and region.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use aws_config::retry::RetryConfig;
use aws_config::sts::AssumeRoleProvider;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_emrcontainers::config::SharedHttpClient;
use aws_sdk_emrcontainers::error::{ProvideErrorMetadata, SdkError};
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::{self, rustls_provider::CryptoMode};
use aws_smithy_http_client::{Builder, Connector};
use provider_emr_core::START_TIMEOUT;
use tokio::time::{Instant, sleep};

use super::by_key::ByKey;
use super::failure::Failure;
use super::quota::{Call, Limit, Priority, Quota, Turn};
use super::states::States;
use crate::metrics::Metrics;
use crate::provider_config::{self, Access};

/// How often a call that changes nothing, or that can be repeated, is tried.
const TRIES: u32 = 3;

/// How long a failure to connect stands for every run that needs the same session.
const FAILURE_STANDS: Duration = Duration::from_secs(2);

/// All sessions.
pub struct Sessions {
    kubernetes: kube::Client,
    http: SharedHttpClient,
    limits: Vec<Limit>,
    metrics: Arc<Metrics>,
    /// By provider config and region.
    latest: ByKey<(String, String), tokio::sync::Mutex<Option<Opened>>>,
    /// By account and region.
    quotas: ByKey<(String, String), Quota>,
}

/// What came of reading a provider config, at that time.
struct Opened {
    at: Instant,
    session: Result<Arc<Session>, Failure>,
    /// After a passing failure, the session from before it.
    last_good: Option<Arc<Session>>,
}

impl Opened {
    /// The session for a caller. One that can do with an older reading rides out a passing failure.
    fn session(&self, max_age: Duration) -> Result<Arc<Session>, Failure> {
        let last_good = self.last_good.clone().filter(|_| !max_age.is_zero());
        last_good.map_or_else(|| self.session.clone(), Ok)
    }
}

/// A client whose account is known.
pub struct Session {
    access: Access,
    pub account: String,
    pub emr: aws_sdk_emrcontainers::Client,
    pub emr_on_ec2: aws_sdk_emr::Client,
    pub quota: Arc<Quota>,
    /// By virtual cluster.
    pub states: ByKey<String, States>,
    metrics: Arc<Metrics>,
}

impl Sessions {
    pub fn new(kubernetes: kube::Client, limits: &[Limit], metrics: Arc<Metrics>) -> Self {
        let (latest, quotas) = (ByKey::new(), ByKey::new());
        Self { kubernetes, http: http_client(), limits: limits.into(), metrics, latest, quotas }
    }

    /// The session for a provider config as it was at most `max_age` ago.
    pub async fn get(
        &self,
        name: &str,
        region: &str,
        max_age: Duration,
    ) -> Result<Arc<Session>, Failure> {
        let asked = Instant::now();
        let latest = self.latest.get((name.into(), region.into()), Default::default);
        let mut latest = latest.lock().await;
        if let Some(opened) = &*latest {
            let stands = if opened.session.is_ok() { max_age } else { FAILURE_STANDS };
            if opened.at + stands >= asked {
                return opened.session(max_age);
            }
        }
        let at = Instant::now();
        let known = latest.as_ref().and_then(|opened| opened.session(Duration::MAX).ok());
        let access = Box::pin(provider_config::access(&self.kubernetes, name)).await;
        let session = match (access, &known) {
            (Ok(access), Some(known)) if known.access == access => Ok(Arc::clone(known)),
            (Ok(access), _) => {
                let opened = Box::pin(self.open(access, region)).await;
                opened.map(Arc::new).map_err(|failure| provider_config::unusable(name, failure))
            }
            (Err(failure), _) => Err(failure),
        };
        let last_good = known.filter(|_| session.as_ref().is_err_and(Failure::is_passing));
        latest.insert(Opened { at, session, last_good }).session(max_age)
    }

    async fn open(&self, access: Access, region: &str) -> Result<Session, Failure> {
        let config = self.config(&access, region).await;
        let identity = aws_sdk_sts::Client::new(&config).get_caller_identity().send().await;
        let identity = identity.map_err(|error| Failure::of("GetCallerIdentity", &error))?;
        let account = identity.account.unwrap_or_default();
        // A retry inside the SDK would hide a try that got no answer, and would not be paced.
        let config = config.into_builder().retry_config(RetryConfig::disabled()).build();
        Ok(Session {
            access,
            emr: aws_sdk_emrcontainers::Client::new(&config),
            emr_on_ec2: aws_sdk_emr::Client::new(&config),
            quota: self.quotas.get((account.clone(), region.into()), || Quota::new(&self.limits)),
            account,
            states: ByKey::new(),
            metrics: Arc::clone(&self.metrics),
        })
    }

    async fn config(&self, access: &Access, region: &str) -> SdkConfig {
        let timeouts = TimeoutConfig::builder().operation_timeout(START_TIMEOUT.unsigned_abs());
        let mut loader = aws_config::defaults(BehaviorVersion::latest())
            .http_client(self.http.clone())
            .region(Region::new(region.to_owned()))
            .timeout_config(timeouts.build());
        if let Some(keys) = &access.keys {
            loader = loader.credentials_provider(keys.clone());
        }
        if let Some(endpoint) = &access.endpoint {
            loader = loader.endpoint_url(endpoint);
        }
        let config = loader.load().await;
        let Some(role) = &access.role else { return config };
        let mut assumed = AssumeRoleProvider::builder(&role.role_arn).session_name("provider-emr");
        if let Some(id) = &role.external_id {
            assumed = assumed.external_id(id);
        }
        let assumed = assumed.configure(&config).build().await;
        let assumed = aws_credential_types::provider::SharedCredentialsProvider::new(assumed);
        config.into_builder().credentials_provider(assumed).build()
    }
}

/// The SDK's own client, with ring for TLS. It follows `HTTPS_PROXY` and `NO_PROXY`.
fn http_client() -> SharedHttpClient {
    Builder::new().build_with_connector_fn(|settings, components| {
        let mut connector = Connector::builder().proxy_config(ProxyConfig::from_env());
        connector.set_connector_settings(settings.cloned());
        connector.set_sleep_impl(components.and_then(|components| components.sleep_impl()));
        connector.tls_provider(tls::Provider::Rustls(CryptoMode::Ring)).build()
    })
}

impl Session {
    /// Makes one call, in a `turn` that has been waited for.
    pub async fn call_once<T, E: ProvideErrorMetadata + Error + 'static>(
        &self,
        mut turn: Turn,
        sent: impl Future<Output = Result<T, SdkError<E>>>,
    ) -> Result<T, Failure> {
        turn.is_used = true;
        let call = turn.call.name();
        let result = sent.await.map_err(|error| Failure::of(call, &error));
        let outcome = result.as_ref().err().map_or("ok", |failure| failure.kind.label());
        tracing::debug!(call, outcome, account = self.account, "called AWS");
        self.metrics.called(call, outcome);
        if result.as_ref().is_err_and(Failure::is_throttling) {
            self.quota.throttled(turn.call);
        }
        result
    }

    /// Makes a call that is safe to repeat, and repeats it after a passing failure.
    pub async fn call<T, E: ProvideErrorMetadata + Error + 'static, F>(
        &self,
        call: Call,
        priority: Priority,
        send: impl Fn() -> F,
    ) -> Result<T, Failure>
    where
        F: Future<Output = Result<T, SdkError<E>>>,
    {
        let mut tries = 1;
        loop {
            let turn = self.quota.turn(call, priority).await;
            match self.call_once(turn, Box::pin(send())).await {
                Err(failure) if failure.is_passing() && tries < TRIES => tries += 1,
                result => return result,
            }
            sleep(Duration::from_millis(200) * tries).await;
        }
    }
}
