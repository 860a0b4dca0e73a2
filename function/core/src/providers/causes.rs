//! Telling from a provider's error what AWS has done. Providers report errors only as text.

/// Why a call to AWS failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// AWS refused what was asked.
    Request,
    /// AWS refused the provider's credentials, or it has none.
    Credentials,
    /// AWS did nothing, and may accept the same call a moment later.
    Throttling,
    /// No answer came, or AWS failed. The call may have been carried out.
    Outage,
    /// Anything else, such as a stack that was rolled back. The call may have been carried out.
    Other,
}

use Cause::*;

/// Parts of the error codes of AWS and its SDKs. A code has the cause of the first part in it.
const CODES: [(Cause, &str); 5] = [
    (Other, "ROLLBACK AlreadyOwnedByYou"),
    (Throttling, "Throttl RequestLimitExceeded TooManyRequests SlowDown"),
    (
        Credentials,
        "ExpiredToken InvalidClientTokenId InvalidAccessKeyId InvalidIdentityToken InvalidSignature \
         SignatureDoesNotMatch UnrecognizedClient NoCredentialProviders WebIdentityErr",
    ),
    (
        Outage,
        "InternalServer InternalError InternalFailure ServiceUnavailable ServiceFailure RequestError \
         RequestCanceled RequestTimeout SerializationError",
    ),
    (
        Request,
        "AccessDenied Validation Invalid Malformed Illegal NotFound NoSuch AlreadyExists \
         LimitExceeded TooManyBuckets",
    ),
];

/// What Upjet says when it stops waiting for AWS.
pub const WAIT_IS_OVER: &str = "timeout while waiting for state to become";

/// What Go says of a call that got no answer.
const NETWORK_ERRORS: [&str; 5] =
    ["deadline exceeded", "timeout", "dial tcp", "connection reset", "EOF"];

impl Cause {
    /// The cause of `error`. Its first error code decides, since AWS goes on to quote the request, which may hold any word.
    pub fn of(error: &str) -> Self {
        if is_still_at_work(error) {
            return Outage;
        }
        let mut words = error.split(|c: char| !c.is_ascii_alphanumeric());
        words.find_map(Self::of_code).unwrap_or_else(|| match http_status(error) {
            Some(429) => Throttling,
            Some(408 | 500..) => Outage,
            Some(400..) => Request,
            _ if NETWORK_ERRORS.iter().any(|words| error.contains(words)) => Outage,
            _ => Other,
        })
    }

    fn of_code(word: &str) -> Option<Self> {
        let is_code = word.starts_with(|c: char| c.is_ascii_uppercase());
        let has = |parts: &str| parts.split(' ').any(|part| word.contains(part));
        CODES.iter().find(|(_, parts)| is_code && has(parts)).map(|(cause, _)| *cause)
    }
}

/// Whether an error says only that CloudFormation has not finished. When the provider stops waiting,
/// it lists every state that it has waited for, `ROLLBACK_COMPLETE` included. A rollback that is
/// under way can only be the last state that it saw.
pub fn is_still_at_work(error: &str) -> bool {
    let is_wait = error.contains(WAIT_IS_OVER) || error.contains("_IN_PROGRESS state and can not");
    is_wait && !error.contains("ROLLBACK_IN_PROGRESS")
}

/// The HTTP status in `error`, in the wording of either version of the AWS SDK for Go.
fn http_status(error: &str) -> Option<u16> {
    let (_, rest) =
        error.split_once("status code: ").or_else(|| error.split_once("StatusCode: "))?;
    rest.get(..3)?.parse().ok()
}

/// Whether an error is AWS's answer to a spec. One that the provider meets while it connects or
/// reads says nothing of the resource.
pub fn is_rejection(error: &str) -> bool {
    let is_reading = ["connect failed", "observe failed"].iter().any(|it| error.starts_with(it));
    !is_reading && matches!(Cause::of(error), Request | Other)
}

/// Why a create failed, if that is what `error` is about.
pub fn of_create(error: &str) -> Option<Cause> {
    error.trim_start_matches("async ").starts_with("create failed").then(|| Cause::of(error))
}
