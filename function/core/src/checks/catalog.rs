//! Every check, with its name, default level and description.

use crate::api::Level;

/// A kind of problem. Each one's doc comment says what it finds, and then the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    /// The name in findings and in `guardrails.checks`.
    pub name: &'static str,
    /// The level, unless the settings give another.
    pub level: Level,
    /// Whether the settings cannot give another.
    pub fixed: bool,
}

macro_rules! checks {
    ($(
        #[doc = $first:literal]
        $(#[doc = $rest:literal])*
        $id:ident = $name:literal, $level:ident, $fixed:literal;
    )*) => {
        impl Check {
            $(
                #[doc = $first]
                $(#[doc = $rest])*
                pub const $id: Self = Self { name: $name, level: Level::$level, fixed: $fixed };
            )*
            /// Every check.
            pub const ALL: &[Self] = &[$(Self::$id),*];
            /// Every check with its doc comment. Each line keeps the space that follows `///`.
            #[cfg(feature = "schema")]
            pub const DESCRIPTIONS: &[(Self, &str)] =
                &[$((Self::$id, concat!($first $(, "\n", $rest)*))),*];
        }
    };
}

checks! {
    /// A value is missing, malformed, or past a limit of the function's or of AWS's. The message
    /// gives the form or the limit. These cases are easy to miss:
    ///
    /// - The lists of `access` have over 200 entries in all, or the role would need over 10
    ///   policies.
    /// - `resources` has a cycle, an unknown dependency, a repeated name or broken YAML. Or it has
    ///   a number of 2^53 or more, which Crossplane would round.
    /// - In the settings, a namespace pattern can match nothing, as with `Sales` or `sales,hr`.
    /// - In the allow-list, a value is blank, holds two values, or has a hidden character or a
    ///   variable other than `$(namespace)` and `$(account)`.
    INVALID_FIELD = "invalid-field", Block, true;
    /// A permissions boundary is not a policy's ARN, or is not the platform's. Or the platform's
    /// own is blank, or is in another account than the role. That last case blocks only while
    /// something is still to be submitted.
    ///
    /// Remove a claim's boundary, and the platform's applies. Set or remove the platform's, or
    /// write its account as `$(account)`.
    BOUNDARY = "boundary", Block, true;
    /// The claim uses something that its namespace may not. Use a value that the message lists, or
    /// give the platform team the entry that it shows.
    ///
    /// - A value is outside the allow-list. For a file in the arguments of a step or bootstrap
    ///   action, this blocks only until that is submitted.
    /// - A cluster has no `securityGroups`. This blocks only until it is launched.
    /// - An object in `resources` names another namespace, or its kind or version is not listed.
    /// - A claim has bound a nested composite of a job migrated from crossplane-on-eks.
    ///
    /// Some objects are refused even when their kind is listed: RBAC kinds, Secrets,
    /// ServiceAccounts, Lists, and groups that end in `crossplane.io`, `upbound.io`, `k8s.aws` or
    /// `awsblueprints.io`. A namespaced job is also refused these:
    ///
    /// - Any built-in kind but ConfigMap, Service, PersistentVolumeClaim, LimitRange,
    ///   HorizontalPodAutoscaler, Lease, Ingress, NetworkPolicy and PodDisruptionBudget.
    /// - A Service with `externalIPs`.
    /// - A custom kind that is cluster-scoped, or is a composite, claim or managed resource.
    /// - A label or annotation that begins with `crossplane.io/` or `emr.fn.crossplane.io/`.
    NOT_ALLOWED = "not-allowed", Block, true;
    /// A restored composite is back before its resources, so nothing is made or deleted. A SparkJob
    /// waits for its newest JobRun, and an EMRContainer for its role and every JobRun. While a run
    /// is active, both wait for the role and policies too.
    ///
    /// Restore them, in any order. If one is lost for good, remove its entry from the composite's
    /// `spec.resourceRefs`. The job may then run again.
    RESTORE_INCOMPLETE = "restore-incomplete", Block, true;
    /// The EnvironmentConfig with the settings is missing or cannot be read. Apply or mend it.
    SETTINGS = "settings", Block, true;
    /// Another step or Composition uses a resource key, status field or bucket name of this step's.
    /// For example:
    ///
    /// - Another step's key begins with this step's name and `/`.
    /// - Another step uses a key that this unnamed step has, such as `role`, `policy`, `s3-bucket`
    ///   or `virtual-cluster`.
    /// - Named and unnamed steps that compose are mixed, or a step that has resources gains or
    ///   loses its name.
    /// - A renamed step asks for its old bucket's name, and that bucket is not orphaned.
    /// - A composite has switched between the S3 read and write policies.
    ///
    /// Rename it in the other step, give this step a `name`, or return to the earlier Composition.
    KEY_CLASH = "key-clash", Block, true;
    /// `specFrom` finds nothing. Set the field, or have an earlier step write it. A step that need
    /// not run can be `optional`.
    MISSING_SPEC = "missing-spec", Block, true;
    /// The annotation that holds the ledger is gone. On a SparkJob's JobRun that always blocks.
    /// Elsewhere it blocks only while something is still to be submitted.
    ///
    /// If it is the step's status that is gone, this only warns. But no schedule or `after` then
    /// starts a run, and nothing is deleted.
    ///
    /// Have later steps add to annotations and status, and not replace them.
    LEDGER_LOST = "ledger-lost", Block, true;
    /// A cluster's text holds `{{resolve:`, or a key is `Ref` or `Fn::…`. CloudFormation would
    /// evaluate it, and has no known escape.
    ///
    /// Write the value itself, or name a secret with `EMR.secret@PROPERTY`.
    TEMPLATE_INJECTION = "template-injection", Block, true;
    /// A cluster names a role or instance profile, in any field, that `roleArns` does not list.
    /// Give the platform team the entry in the message.
    ROLE_NOT_ALLOWED = "role-not-allowed", Block, true;
    /// A cluster names a secret that `secretArns` does not list. Under `unrestricted` this applies
    /// only to Kerberos. Give the platform team the entry in the message.
    SECRET_NOT_ALLOWED = "secret-not-allowed", Block, true;
    /// A job has a run to start, and provider-emr's CRD is not installed. A suspended claim is not
    /// held. The check is skipped under `providers.jobs: EMR`, and for an EMRContainer under
    /// `Contrib`.
    ///
    /// Install provider-emr, as `install.yaml` does. For an EMRContainer you can set
    /// `providers.jobs: Contrib` instead.
    MISSING_PROVIDER = "missing-provider", Block, true;
    /// A namespaced job brings an object of a kind and version that no CRD serves. Install the CRD,
    /// or give the kind's `plural` in the allow-list.
    MISSING_CRD = "missing-crd", Block, true;
    /// A namespaced job would make an object, and its namespace has another of that kind and name.
    /// A job takes back only an object that is labelled as its own, as after a restore.
    ///
    /// Give the job's object another name, or delete the other.
    OBJECT_EXISTS = "object-exists", Block, true;
    /// A required tag is missing, or its value is not allowed. Set it in the claim's `tags`.
    REQUIRED_TAG = "required-tag", Block, false;
    /// A tag has the key and value that an entry gives other namespaces. Or `$(namespace)` yields
    /// such a value, as for a namespace called `4711`.
    ///
    /// Use your own namespace's value, or have the entry list the namespace by name. For a value
    /// that teams share, set this check to `Ignore`.
    RESERVED_TAG = "reserved-tag", Block, false;
    /// The claim has a field that cannot work here:
    ///
    /// - A run under provider-aws has a `.sql` entry point, or anything but `spark-defaults` in
    ///   `configurationOverrides`. That provider would drop it silently. This blocks only until the
    ///   run is submitted.
    /// - A job migrated from crossplane-on-eks has `access` or `outputUri`, or log settings that
    ///   need a grant outside its own bucket.
    ///
    /// Remove the field. Under provider-aws, `providers.jobs: EMR` lifts the limit from the next
    /// run.
    UNSUPPORTED_FIELD = "unsupported-field", Block, false;
    /// The release does not fit what the claim asks for. This blocks only until the run or launch
    /// is submitted.
    ///
    /// - A job has a label of EMR on EC2, such as `emr-7.14.0`.
    /// - A job has a `.sql` file before 6.7.0, `maxAttempts` before 6.9.0, or log rotation before
    ///   6.11.0.
    /// - A cluster has `TERMINATE_AT_INSTANCE_HOUR` on 5.10.0 or later.
    ///
    /// Give a job a label such as `emr-7.14.0-latest`, or remove the field.
    UNSUPPORTED_RELEASE = "unsupported-release", Block, false;
    /// An option such as `--executor-memory` gives a property in `sparkConf` another value, and
    /// would win. This blocks only until the run is submitted. Remove one of them.
    OVERRIDDEN_PROPERTY = "overridden-property", Block, false;
    /// An EMRContainer has `sparkEntryPointArgs` and no `passOutputUri`, or has
    /// `passOutputUri: true` with a `.sql` file. A job migrated from crossplane-on-eks need not set
    /// the field. This blocks only until the run is submitted.
    ///
    /// Set false to pass only those arguments, or true to pass the output URI before them.
    OUTPUT_ARGUMENT = "output-argument", Block, false;
    /// The options for `spark-submit` cannot be read as they were meant. This blocks only until the
    /// run is submitted. The message says which of these to mend:
    ///
    /// - A quote is never closed, or the line ends in a backslash.
    /// - A word belongs to no option, or begins with `#`.
    /// - An option has no value.
    ///
    /// A `.sql` file may also have the options of `spark-sql`, such as `-hivevar`, which needs
    /// `NAME=VALUE`.
    SUBMIT_SYNTAX = "submit-syntax", Block, false;
    /// Text has a character that is not what it seems, as when it was pasted from a wiki or a chat.
    /// This blocks only until the text is submitted. The message names the character, its position
    /// and what to write.
    ///
    /// - It finds no-break and zero-width spaces, direction marks and other invisible characters.
    /// - It finds curly quotes, a typographic hyphen, and a dash that begins a word, as in `–conf`.
    /// - It passes what a language's spelling calls for: the apostrophe in `l’été`, and a quote or
    ///   joiner after a character beyond ASCII.
    ///
    /// It reads the fields that `unfilled-variable` reads, the whole submit line, every property's
    /// name and value, and a policy's `resourceArn`.
    HIDDEN_CHARACTER = "hidden-character", Block, false;
    /// Text has a variable that nothing fills in. With `s3://marts/${DATE}/`, a job would write to
    /// a folder named `${DATE}`. This blocks only until the text is submitted.
    ///
    /// Put in the value, or write `$${DATE}`, which is sent as `${DATE}`. That escape works in any
    /// property's value too. `{{` has no escape, so to send `{{ name }}` the platform must lower
    /// this check's level.
    ///
    /// - `${DATE}`, `${DATE:-today}`, `${var.day}`, `{{ ds }}` and `{{ .Values.day }}` are found.
    /// - Spark's and Hadoop's own forms pass, such as `${env:DATE}`, `${user.name}`, `{{APP_ID}}`
    ///   and `{{EXECUTOR_ID}}`.
    /// - A script that a step or bootstrap action gives to `bash -c` or `sh -c` passes.
    /// - A SparkJob's `$(date)` and `$(time)` are found where they cannot be filled in: the entry
    ///   point, a file that Spark fetches, `spark.eventLog.dir`, `configurationOverrides`, `logs`
    ///   and `access`. In other kinds they are plain text.
    ///
    /// The check reads these:
    ///
    /// - A job's entry point, arguments, submit line, log settings and properties, except Log4j's.
    /// - The file and arguments of a step or bootstrap action, and the S3 URIs in a cluster's
    ///   configurations.
    /// - `outputUri`, `logUri`, `access.read` and `access.write`.
    UNFILLED_VARIABLE = "unfilled-variable", Block, false;
    /// A cluster's `configurations` or `securityConfiguration`, or a job's overrides, cannot be
    /// read as they were meant. Mend the text at the place that the message gives.
    ///
    /// - The JSON is broken, or a key is unknown or repeated. An unreadable `securityConfiguration`
    ///   blocks at any level.
    /// - YAML text has a value that would be read as another, such as `022` or `OFF`, or a property
    ///   lacks the space after its `:`.
    /// - A job's classification is a near miss of `spark-defaults`.
    ///
    /// The last two block only until the run is submitted.
    CONFIGURATION_SYNTAX = "configuration-syntax", Block, false;
    /// A cluster's nodes are laid out in a way that EMR refuses. The message says which of these to
    /// mend:
    ///
    /// - It mixes groups and fleets, has groups in several subnets, or has two task fleets.
    /// - It has neither 1 nor 3 primaries.
    /// - Its limits are out of order.
    /// - Its primary fleet has both On-Demand and Spot capacity. This blocks only until it is
    ///   launched.
    INSTANCE_LAYOUT = "instance-layout", Block, false;
    /// A cluster's step cannot run as it is written:
    ///
    /// - Its name is repeated. Rename it.
    /// - It has `CANCEL_AND_WAIT` with a `stepConcurrency` over 1. Use `CONTINUE`.
    /// - Its command, or an option of `spark-submit` with its value, is one string. Or its first
    ///   argument is no program. Give each word its own entry. This blocks only until the step is
    ///   submitted.
    STEP_INVALID = "step-invalid", Block, false;
    /// A cluster is past a limit of EMR's or CloudFormation's:
    ///
    /// - A template has over 51,200 bytes. A field of twice that size blocks at any level.
    /// - There are over 256 steps or 16 bootstrap actions.
    /// - A step has over 10,240 characters, a fleet over 30 instance types, or a list over four
    ///   additional security groups. These block only until the step or launch is submitted.
    ///
    /// Move text into files in S3, or remove steps that have run.
    CLUSTER_LIMITS = "cluster-limits", Block, false;
    /// A launch's text or tags have a character beyond ASCII. CloudFormation reads it back as `?`,
    /// so the provider would update the stack for ever. Write it in ASCII.
    ///
    /// A launched cluster keeps such text, with a warning. A new tag blocks there too.
    NON_ASCII_TEXT = "non-ascii-text", Block, false;
    // Blocking on these three would hold back the edit that mends them, or all other edits.
    /// AWS, the API server or the provider refused a composed resource. The message is theirs, with
    /// the fix for the usual ones, such as missing RBAC or a missing CRD. The claim recovers by
    /// itself once the cause is gone. Until then, provider-kubernetes cannot delete such an object
    /// either.
    ///
    /// On a cluster's watch, provider-emr may lack credentials for that account. Or EMR may have
    /// forgotten a cluster that ended over two months ago.
    PROVIDER_ERROR = "provider-error", Warn, true;
    /// provider-aws is too old to say which spec it has applied, so no run starts after a change to
    /// a role or policy. Upgrade it.
    OUTDATED_PROVIDER = "outdated-provider", Warn, true;
    /// A composed resource is paused, so its provider neither changes nor deletes it. Remove its
    /// annotation `crossplane.io/paused`.
    PAUSED_RESOURCE = "paused-resource", Warn, true;
    /// The entry point is in another region's bucket of AWS samples. Use the URI in the message.
    ENTRY_POINT_REGION = "entry-point-region", Warn, false;
    /// An identifier holds `XXXX`, `<name>`, `${VAR}`, or an account ID of fewer than 12 digits. Or
    /// a SparkJob's command holds a shell's `$(date +%F)`, which is passed on as it stands. Put in
    /// the real value.
    PLACEHOLDER = "placeholder", Warn, false;
    /// The role is to trust one account, and the provider config works in another. Correct
    /// `awsAccountID` or the provider config.
    ACCOUNT_MISMATCH = "account-mismatch", Warn, false;
    /// The job is in one region, and its SparkRole, or the EKS cluster that its role trusts, is in
    /// another. Correct the region or `eksOIDC`.
    REGION_MISMATCH = "region-mismatch", Warn, false;
    /// An argument or a property names an S3 URI that no grant lets the role use as it seems to be
    /// used. Or a cluster's security configuration names a key by its alias. Add it to `access`. If
    /// raised to `Block`, this blocks only until the text is submitted.
    ///
    /// - A place under a name that suggests writing, such as `--output`, `--dest`, `--sink`,
    ///   `--target-…` or `--checkpoint…`, needs a write grant.
    /// - A warehouse, such as `spark.sql.warehouse.dir`, needs an entry of `access`, or
    ///   `outputUri`, in it or above it.
    /// - Any other place, or a pattern such as `s3://libs/*.jar`, needs any grant. An entry in
    ///   `access.policyArns` silences only this case.
    ///
    /// The check also looks inside a value such as `-Dconfig.file=s3://…`. It cannot see what a
    /// script names in its own code. Past 2,000 places that are read, or as many that are written,
    /// one warning stands for the rest.
    ///
    /// A client that assumes a role needs only that role, and no grant for what it reaches:
    ///
    /// - That goes for an Iceberg catalog's `client.factory`, and for the credentials provider of
    ///   S3A or EMRFS.
    /// - S3A serves `s3a://`, and from emr-7.10.0 also `s3://`, unless `fs.s3.impl` says otherwise.
    ///   A provider under `fs.s3a.bucket.NAME` wins over the general one.
    /// - For a cluster's step, its own options count, and so do `core-site` and `emrfs-site`. Spark
    ///   also reads `spark-defaults` and `spark-hive-site`, and Hive `hive-site`. The AWS CLI reads
    ///   none of them.
    UNGRANTED_ARGUMENT = "ungranted-argument", Warn, false;
    /// An argument or a property names something outside S3 that no grant covers. If raised to
    /// `Block`, this blocks only until the text is submitted. Add it to the field of `access` that
    /// the message names:
    ///
    /// - Glue's client for Hive, or Iceberg's Glue catalog, needs a database of that catalog's
    ///   account in `glue`. The catalog's region is not checked.
    /// - A KMS key needs `kmsKeyArns`. For an alias, any key that may do what is asked counts.
    /// - A role to assume needs `assumeRoleArns`, and a secret's ARN needs `secretArns`.
    /// - A lock table in DynamoDB, or the ARN of an access point or a table bucket, needs
    ///   `policyArns`.
    ///
    /// Any entry in `policyArns` silences all of these.
    UNGRANTED_SERVICE = "ungranted-service", Warn, false;
    /// A SparkJob needs a file, a folder or a place for logs that its SparkRole may not use. Add it
    /// to that role's `access` or `logs`. If raised to `Block`, this blocks only until the run is
    /// submitted.
    UNCOVERED_NEED = "uncovered-need", Warn, false;
    /// A SparkJob that runs as another role has no place for its logs. Name one in `logs`, or set
    /// `enabled: false` there. If raised to `Block`, this blocks only until the run is submitted.
    NO_LOGS = "no-logs", Warn, false;
    /// Spark cannot open or write to a granted folder. If raised to `Block`, this blocks only while
    /// something is still to be submitted.
    ///
    /// - To open `s3://lake/orders/`, Spark needs a listing that also shows the key names in
    ///   `orders-private/`. An allow-list that names exactly that folder does not give it. Allow
    ///   the folder above, or set `listSiblings` on the entry.
    /// - Before emr-6.9.0, a write through `s3a://` also looks at every folder above, and fails.
    ///   Use a later release, or let the job read the whole bucket.
    ///
    /// An entry of `access.read` that ends in an extension, such as `rates.csv`, is taken for one
    /// object and gets no warning. End a folder's name with a slash.
    UNUSABLE_FOLDER = "unusable-folder", Warn, false;
    /// An S3 URI names an access point, a directory bucket or a table bucket, and gets no grant. If
    /// raised to `Block`, this blocks only while something is still to be submitted.
    ///
    /// Attach a policy for it with `access.policyArns`. The warning stays even then, except for a
    /// place that is only read and that `access` does not list.
    NOT_A_BUCKET = "not-a-bucket", Warn, false;
    /// The role's policies have no room for Spark's own lookups, or for the writes that its
    /// properties imply. The message names what is left out. If raised to `Block`, this blocks only
    /// while something is still to be submitted.
    ///
    /// A policy holds 6,144 characters, and a role takes 10 policies, counting `policyArns`. Grant
    /// common folders, or attach fewer policies.
    POLICIES_FULL = "policies-full", Warn, false;
    /// Neither an EMRContainer nor the platform names a release, so the job runs on
    /// `emr-6.4.0-latest`. Set `jobParams.release` or `defaults.release`. If raised to `Block`,
    /// this blocks only until the run is submitted.
    FALLBACK_RELEASE = "fallback-release", Warn, false;
    /// A granted S3 URI holds `*` or `?`, which are plain text there. Grant the folder above.
    LITERAL_WILDCARD = "literal-wildcard", Warn, false;
    /// A property or option is a near miss of a well-known one, a property has no value, or a
    /// `secretKeyRef` is not `NAME:KEY`. Correct the spelling.
    SPARK_CONF = "spark-conf", Warn, false;
    /// A property, argument or URL seems to hold a secret. It stays readable in the claim, the
    /// JobRun or Stack, and EMR's own API. The finding names the key, never the value. If raised to
    /// `Block`, this blocks only until the text is submitted.
    ///
    /// Use `spark.kubernetes.driver.secretKeyRef.NAME` in a job, and `EMR.secret@PROPERTY` in a
    /// cluster.
    ///
    /// - A secret is recognised by a name that ends like `password`, `pass`, `secret` or `token`.
    ///   That works inside a value too, as in `-Daws.secretAccessKey=…`.
    /// - A URL's `user:password`, token or signature is recognised.
    /// - Text that only says where a secret is passes: its ARN, a variable such as `${env:NAME}`,
    ///   or a file in S3 with an extension.
    /// - A secret with no such sign, such as a bare argument, gets no warning.
    ///
    /// Where an error repeats a recognised secret, status and events show `[hidden]`. They hide
    /// every argument and property value in the same way. Options' names, values of under four
    /// characters, and a few common words such as `true` are still shown.
    PLAIN_PASSWORD = "plain-password", Warn, false;
    /// A field has no effect here, or the platform overrides it. Remove it.
    IGNORED_FIELD = "ignored-field", Warn, false;
    /// The claim differs from what its submitted run was given. A SparkJob is not warned while a
    /// tick or restart is to come. Ask for a new run to apply the edit.
    JOB_EDITED = "job-edited", Warn, false;
    /// Under provider-aws, a try to submit the latest run timed out or met a server error, so a
    /// second job may exist. `suspend` does not cancel that one.
    ///
    /// Look in EMR for jobs of the name that the message gives. The warning goes with the next run.
    UNANSWERED_RUN = "unanswered-run", Warn, true;
    /// crossplane-on-eks never started this job, so it waits in the phase `Suspended`. Set
    /// `jobParams.run: 1` to start it, or delete the claim.
    STUCK_CLAIM = "stuck-claim", Warn, true;
    /// `run` or `jobParams.run` is below a run that has been submitted. Or the step in `after` has
    /// succeeded for a number that this job has already used. Set it back, or higher to run again.
    RUN_LOWERED = "run-lowered", Warn, false;
    /// A SparkJob's annotation `emr.crossplane.io/run-requested-at` starts nothing. Its key is
    /// misspelt, its value is not a time, or the time is older than the job or than a request that
    /// has run. So a request that was committed to Git does not run on a new cluster.
    ///
    /// Remove the annotation, or set it to the present time.
    IGNORED_REQUEST = "ignored-request", Warn, false;
    /// A SparkJob's backfill runs nothing. Its `id` was already used, with other dates or before it
    /// was removed. Or it had no past tick when it began. Raise `id`, or remove `backfill`.
    IGNORED_BACKFILL = "ignored-backfill", Warn, false;
    /// A field that is not live differs from what the cluster was launched with. Or its stack has a
    /// resource that was added by hand. Raise `launch` to replace the cluster.
    CLUSTER_EDITED = "cluster-edited", Warn, false;
    /// A step differs from what was submitted under its name. Rename it to run it as it is now.
    STEP_EDITED = "step-edited", Warn, false;
    /// Termination protection holds `launch` or `suspend` back, since either would destroy the
    /// cluster's HDFS.
    ///
    /// Save that data, then set `terminationProtection: false`. After a replacement, remove the
    /// field once the old cluster is gone, or the new one stays unprotected.
    CLUSTER_PROTECTED = "cluster-protected", Warn, false;
    /// `launch` is below one that has had a Stack, so no edit or step is applied. Set it back, or
    /// higher to launch again.
    LAUNCH_LOWERED = "launch-lowered", Warn, false;
    /// provider-emr is not installed, or has not answered a new watch in two minutes. The claim is
    /// still Ready, but the cluster's state is `Unknown` and its steps stay `Submitted`. Install or
    /// mend the provider.
    UNWATCHED_CLUSTER = "unwatched-cluster", Warn, true;
    /// A step gives `command-runner.jar` an empty argument or `}}`, which it is reported to drop.
    /// Write `--option=` or `} }`, or put the text in a file.
    DROPPED_ARGUMENT = "dropped-argument", Warn, false;
    /// A value may fail a launch or a step, and AWS's documents do not settle it. The message says
    /// which of these it is:
    ///
    /// - An `io2` volume, or more `throughput` than a volume's `iops` allow.
    /// - A root volume over 100 GiB, or under 15 from release 6.10.0.
    /// - `osRelease` beside `customAmiId`.
    /// - A prioritized strategy with no `priority`.
    /// - Options in a bootstrap action's `path`.
    /// - A Spark step without Spark in `applications`.
    /// - In a step: `&&`, a shell's command in several entries, or text beyond ASCII.
    DOUBTFUL_VALUE = "doubtful-value", Warn, false;
    /// An earlier step desires something that the boundary and tags may not reach:
    ///
    /// - A kind that the function does not know, a nested composite, or an `Object`. It is left
    ///   alone.
    /// - A CloudFormation stack. It is still tagged.
    /// - An EC2 instance of Upjet's whose block devices have `tags`.
    ///
    /// Govern it where it is made, or set this check to `Block` to refuse it.
    UNGOVERNED_RESOURCE = "ungoverned-resource", Warn, false;
}
