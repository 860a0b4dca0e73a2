//! S3 URIs, ARNs and their like: what is accepted reads back the same, and holds no IAM pattern.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use function_emr_core::aws::{
    Account, Arn, Database, Issuer, KeyArn, Namespace, PolicyArn, Region, Release, RolePath, S3Uri,
};

pub fn check(text: &str) {
    plain::<Account>(text);
    plain::<Database>(text);
    plain::<Issuer>(text);
    plain::<KeyArn>(text);
    plain::<Namespace>(text);
    plain::<PolicyArn>(text);
    plain::<Region>(text);
    plain::<Release>(text);
    stable::<RolePath>(text);

    if let Some(Arn { partition, service, region, account, resource }) = Arn::split(text) {
        assert_eq!(format!("arn:{partition}:{service}:{region}:{account}:{resource}"), text);
    }
    if let Some(uri) = stable::<S3Uri>(text) {
        assert!(!uri.bucket().contains(['*', '?', '$', '/']));
        assert!(uri.contains(&uri) && uri.root().contains(&uri));
        let sibling = format!("s3://{}/{}-private/", uri.bucket(), uri.stem()).parse();
        assert!(uri.key().is_empty() || !sibling.is_ok_and(|sibling| uri.contains(&sibling)));
    }
}

fn stable<T: FromStr + Display + Debug + PartialEq>(text: &str) -> Option<T> {
    let value: T = text.parse().ok()?;
    assert_eq!(value.to_string().parse().ok().as_ref(), Some(&value));
    Some(value)
}

fn plain<T: FromStr + Display + Debug + PartialEq>(text: &str) {
    if let Some(value) = stable::<T>(text) {
        assert!(!value.to_string().contains(['*', '?', '$', '"', '\\', '\n']), "{value:?}");
    }
}
