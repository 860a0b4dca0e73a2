//! Why a call failed, in words that hold no credential and are the same each time.

use std::error::Error;
use std::iter::successors;

use aws_credential_types::provider::error::CredentialsError;
use aws_sdk_emrcontainers::error::{ProvideErrorMetadata, SdkError};
use aws_sdk_sts::operation::assume_role::AssumeRoleError;
use aws_sdk_sts::operation::assume_role_with_web_identity::AssumeRoleWithWebIdentityError;

/// A call that failed. EMR answers throttling, a missing job and a bad request all with HTTP 400, so
/// the kind goes by the error's code.
#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    /// It may quote the request, so it is redacted before it is shown.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// AWS did nothing, and asks for fewer calls.
    Throttled,
    /// AWS does not know the job or the virtual cluster.
    NotFound,
    /// AWS found fault with the request.
    Invalid,
    /// The call is not allowed, or cannot be made as things are set up.
    Denied,
    /// No answer says what AWS did.
    Unanswered,
}

impl Kind {
    /// Its label in the metrics.
    pub fn label(self) -> &'static str {
        match self {
            Self::Throttled => "throttled",
            Self::NotFound => "not_found",
            Self::Invalid => "invalid",
            Self::Denied => "denied",
            Self::Unanswered => "unanswered",
        }
    }
}

const THROTTLING: [&str; 6] = [
    "Throttling",
    "ThrottlingException",
    "RequestThrottledException",
    "EKSRequestThrottledException",
    "TooManyRequestsException",
    "RequestLimitExceeded",
];

impl Failure {
    /// Something to fix before a call can be made.
    pub fn denied(message: impl Into<String>) -> Self {
        Self { kind: Kind::Denied, message: message.into() }
    }

    /// Trouble that may pass by itself.
    pub fn unanswered(message: String) -> Self {
        Self { kind: Kind::Unanswered, message }
    }

    /// Whether trying again soon may be all that it takes.
    pub fn is_passing(&self) -> bool {
        matches!(self.kind, Kind::Throttled | Kind::Unanswered)
    }

    /// Whether it is only a matter of waiting, and so no error to show.
    pub fn is_throttling(&self) -> bool {
        self.kind == Kind::Throttled
    }

    /// Reads the SDK's error for the operation named `call`.
    pub fn of<E: ProvideErrorMetadata + Error + 'static>(call: &str, error: &SdkError<E>) -> Self {
        let (kind, why) = match error {
            SdkError::ServiceError(answer) => {
                answered(answer.raw().status().as_u16(), error.code(), error.message())
            }
            SdkError::ConstructionFailure(_) => {
                (Kind::Invalid, "the request lacks a field that AWS requires".into())
            }
            SdkError::TimeoutError(_) => (Kind::Unanswered, "AWS did not answer in time".into()),
            _ => match without_credentials(error) {
                Some(why) => return Self::denied(why),
                None => (Kind::Unanswered, unreachable_because(error)),
            },
        };
        Self { kind, message: format!("the call {call} failed: {why}") }
    }
}

fn answered(status: u16, code: Option<&str>, message: Option<&str>) -> (Kind, String) {
    // Without a code it is some proxy's answer, which does not tell what AWS did.
    let Some(code) = code.filter(|_| (400..500).contains(&status) && status != 408) else {
        let kind = if status == 429 { Kind::Throttled } else { Kind::Unanswered };
        return (kind, format!("the answer was HTTP {status}"));
    };
    let said = format!("{code}: {}", message.unwrap_or("no reason was given"));
    match code {
        _ if status == 429 || THROTTLING.contains(&code) => (Kind::Throttled, code.into()),
        "ResourceNotFoundException" => (Kind::NotFound, said),
        "ValidationException" | "InvalidRequestException" => (Kind::Invalid, said),
        "AccessDenied" | "AccessDeniedException" => (Kind::Denied, said),
        // A complaint about a signature quotes the signed headers, and the session token is one.
        _ if status == 401
            || status == 403
            || code.contains("Signature")
            || code.contains("Token") =>
        {
            (Kind::Denied, format!("{code}; check the provider config's credentials"))
        }
        _ => (Kind::Denied, said),
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    successors(Some(error), |error| (*error).source())
}

/// What to fix, if the call was never sent for want of credentials.
fn without_credentials(error: &(dyn Error + 'static)) -> Option<String> {
    causes(error).find(|cause| cause.is::<CredentialsError>())?;
    let refusal = causes(error).find_map(|cause| {
        let by_web_identity = || cause.downcast_ref::<AssumeRoleWithWebIdentityError>()?.code();
        cause.downcast_ref::<AssumeRoleError>().and_then(|it| it.code()).or_else(by_web_identity)
    });
    Some(match refusal {
        Some(code) => {
            format!(
                "STS answered {code} when asked to assume the role; check its ARN and its trust policy"
            )
        }
        None => "no credentials could be had; give the provider's pod a role, or name a Secret in \
                 the provider config"
            .into(),
    })
}

/// The innermost cause is the one that tells a refused connection from an unknown certificate.
fn unreachable_because(error: &(dyn Error + 'static)) -> String {
    let cause = causes(error).last().map(ToString::to_string).unwrap_or_default();
    format!("no answer came from AWS ({cause})")
}
