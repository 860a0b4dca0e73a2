//! What each provider's role needs for the resources that the function emits. The actions are those of
//! provider-aws 0.58, of the Terraform resources behind Upjet, and of CloudFormation's handlers for EMR.

use super::statement::{Statement, allow};
use super::{DERIVED, MIGRATED, Policies, Policy};
use crate::api::{AwsProvider, JobProvider};
use crate::aws::Mode;
use crate::settings::List;

/// The service-linked role through which EMR acts in an EKS cluster.
const EMR_ON_EKS: &str = "AWSServiceRoleForAmazonEMRContainers";

impl Policies<'_> {
    /// provider-aws's. It may always watch jobs, since its JobRuns outlive a switch to provider-emr.
    pub fn provider_aws(&self) -> Policy {
        self.fitting(Self::for_contrib)
    }

    fn for_contrib(&self) -> Policy {
        let runs = self.arn("emr-containers", "/virtualclusters/*/jobruns/*");
        let watch = allow("WatchJobs", "emr-containers:CancelJobRun DescribeJobRun", [runs]);
        let starts = self.has_migrated || self.rules.job_provider == Some(JobProvider::Contrib);
        let start = self.starting_jobs().into_iter().filter(|_| starts);
        Policy::new(self.common(AwsProvider::Contrib).chain([watch]).chain(start))
    }

    /// provider-upjet-aws's. CloudFormation makes a cluster with the provider's own rights.
    pub fn provider_upjet_aws(&self) -> Policy {
        self.fitting(Self::for_upjet)
    }

    fn for_upjet(&self) -> Policy {
        let clusters = self.clusters().into_iter().filter(|_| self.has_clusters());
        Policy::new(self.common(AwsProvider::Upjet).chain(clusters))
    }

    /// provider-emr's.
    pub fn provider_emr(&self) -> Policy {
        let watch = allow(
            "WatchJobs",
            "emr-containers:CancelJobRun DescribeJobRun DescribeVirtualCluster ListJobRuns TagResource",
            [self.arn("emr-containers", "/virtualclusters/*")],
        );
        let clusters = self.has_clusters().then(|| self.arn("elasticmapreduce", "cluster/*"));
        let read = allow("WatchClusters", "elasticmapreduce:DescribeCluster ListSteps", clusters);
        Policy::new(self.starting_jobs().into_iter().chain([watch, read]))
    }

    fn common(&self, provider: AwsProvider) -> impl Iterator<Item = Statement> {
        let is_upjet = provider == AwsProvider::Upjet;
        let iam = self.roles_and_policies(is_upjet).into_iter();
        iam.chain([self.buckets(is_upjet)]).chain(self.virtual_clusters(is_upjet))
    }

    fn job_roles(&self) -> Vec<String> {
        let spark_roles = self.target.jobs.role_prefix.iter().map(|prefix| format!("{prefix}_*"));
        self.roles(spark_roles.chain([DERIVED.into()]))
    }

    /// The roles of migrated claims, which have no path.
    fn migrated_roles(&self) -> Option<String> {
        self.has_migrated.then(|| self.arn("iam", format_args!("role/{MIGRATED}")))
    }

    fn roles_and_policies(&self, is_upjet: bool) -> [Statement; 6] {
        let (mut new, mut names) = (self.job_roles(), vec!["", "-?", "-1?"]);
        if is_upjet {
            new.extend(self.cluster_roles());
            names.extend(["-service*", "-instance*"]);
        }
        let mut policies: Vec<_> = names.iter().map(|end| format!("{DERIVED}{end}")).collect();
        let migrated = self.migrated_roles().filter(|_| !is_upjet);
        if migrated.is_some() {
            policies.extend(["*-s3-bucket-read", "*-s3-bucket-write"].map(Into::into));
        }
        let all: Vec<_> = new.iter().cloned().chain(migrated).collect();
        let created = if self.rules.role_path.is_some() { &new } else { &all };
        let account = self.target.defaults.account.as_ref();
        let boundary: Vec<_> = self.rules.boundary.iter().map(|it| it.pattern(account)).collect();
        let bounded = |it: Statement| it.when("StringLike", "iam:PermissionsBoundary", &boundary);
        let edit_policies = "iam:CreatePolicy CreatePolicyVersion DeletePolicy DeletePolicyVersion";
        [
            // A provider looks for a role before it makes it, and IAM judges a missing one without its path.
            allow("ReadRoles", "iam:GetRole ListAttachedRolePolicies", [self.arn("iam", "role/*")])
                .and_if(is_upjet, "iam:GetRolePolicy ListInstanceProfilesForRole ListRolePolicies"),
            bounded(allow("CreateRoles", "iam:CreateRole", created)),
            bounded(allow(
                "ChangeRoles",
                "iam:AttachRolePolicy PutRolePermissionsBoundary UpdateAssumeRolePolicy UpdateRole",
                &all,
            )),
            // Revoking must also work on a role that does not have the boundary yet.
            allow("TagAndDeleteRoles", "iam:DeleteRole DetachRolePolicy TagRole UntagRole", &all)
                .and_if(boundary.is_empty(), "iam:DeleteRolePermissionsBoundary"),
            allow(
                "Policies",
                edit_policies,
                policies.iter().map(|it| self.arn("iam", format_args!("policy/{it}"))),
            )
            .and("iam:GetPolicy GetPolicyVersion ListPolicyVersions TagPolicy UntagPolicy"),
            // A name such as `acme-job-boundary` has the form of a derived one.
            allow("KeepTheBoundary", edit_policies, &boundary)
                .and("iam:SetDefaultPolicyVersion")
                .denied(),
        ]
    }

    /// With no right to a bucket's policy, ACL or replication, a provider has no way to its objects.
    fn buckets(&self, is_upjet: bool) -> Statement {
        let mut names = self.limits(List::BUCKET_NAMES, Mode::Read);
        names.insert(DERIVED.into());
        names.extend((self.has_migrated && !is_upjet).then(|| MIGRATED.into()));
        let actions = "s3:CreateBucket DeleteBucket GetAccelerateConfiguration GetBucket* \
            GetEncryptionConfiguration GetLifecycleConfiguration GetReplicationConfiguration ListBucket \
            PutBucketOwnershipControls PutBucketPublicAccessBlock PutBucketTagging PutEncryptionConfiguration";
        allow("Buckets", actions, names.iter().map(|name| self.arn("s3", name)))
            .and_if(is_upjet, "s3:ListTagsForResource TagResource UntagResource")
    }

    fn virtual_clusters(&self, is_upjet: bool) -> [Statement; 5] {
        let eks = self.limits(List::EKS_CLUSTERS, Mode::Read);
        let in_eks = |resource: fn(&str, &str) -> String| {
            eks.iter().map(move |name| self.arn("eks", resource(name, self.account())))
        };
        let principals = ["aws-service-role/emr-containers.amazonaws.com/", ""]
            .map(|path| self.arn("iam", format_args!("role/{path}{EMR_ON_EKS}")));
        let services = [
            (!eks.is_empty()).then_some("emr-containers.amazonaws.com"),
            (is_upjet && self.has_clusters()).then_some("elasticmapreduce.amazonaws.com*"),
        ];
        let services: Vec<_> = services.into_iter().flatten().collect();
        let linked = (!services.is_empty()).then(|| self.arn("iam", "role/aws-service-role/*"));
        [
            allow(
                "CreateVirtualClusters",
                "emr-containers:CreateVirtualCluster",
                eks.first().map(|_| "*"),
            ),
            allow(
                "VirtualClusters",
                "emr-containers:DeleteVirtualCluster DescribeVirtualCluster ListTagsForResource TagResource UntagResource",
                [self.arn("emr-containers", "*")],
            ),
            // EMR makes its access entry as the caller. An entry for anyone would make the provider an
            // administrator of the EKS cluster.
            allow(
                "CreateEmrAccessEntry",
                "eks:CreateAccessEntry",
                in_eks(|name, _| format!("cluster/{name}")),
            )
            .when("ArnLike", "eks:principalArn", &principals),
            allow(
                "EmrAccessEntry",
                "eks:AssociateAccessPolicy DeleteAccessEntry DescribeAccessEntry DisassociateAccessPolicy \
                 ListAssociatedAccessPolicies",
                in_eks(|name, account| {
                    format!("access-entry/{name}/role/{account}/{EMR_ON_EKS}/*")
                }),
            ),
            allow("ServiceLinkedRoles", "iam:CreateServiceLinkedRole", linked).when(
                "StringLike",
                "iam:AWSServiceName",
                &services,
            ),
        ]
    }

    fn starting_jobs(&self) -> [Statement; 2] {
        let mut roles = self.job_roles();
        roles.extend(self.migrated_roles());
        roles.extend(self.whole_arns("iam", self.patterns(List::EXECUTION_ROLES, Mode::Read)));
        [
            allow(
                "StartJobs",
                "emr-containers:StartJobRun",
                [self.arn("emr-containers", "/virtualclusters/*")],
            )
            .when("ArnLike", "emr-containers:ExecutionRoleArn", &roles),
            allow("PassJobRoles", "iam:PassRole", &roles).when(
                "StringEquals",
                "iam:PassedToService",
                &["pods.eks.amazonaws.com"],
            ),
        ]
    }

    pub(super) fn passing_cluster_roles(&self) -> Statement {
        let listed = self.whole_arns("iam", self.patterns(List::ROLES, Mode::Read));
        let listed = listed.iter().map(|arn| arn.replacen(":instance-profile/", ":role/", 1));
        let services = ["application-autoscaling", "ec2", "elasticmapreduce"]
            .map(|it| format!("{it}.amazonaws.com*"));
        // AWS does not document that adding a role to an instance profile sets the key.
        allow("PassClusterRoles", "iam:PassRole", listed.chain(self.cluster_roles())).when(
            "StringLikeIfExists",
            "iam:PassedToService",
            &services,
        )
    }

    fn clusters(&self) -> [Statement; 7] {
        let path = self.rules.role_path.as_ref().map_or("/", |path| path.as_str());
        let profiles = self.arn("iam", format_args!("instance-profile{path}{DERIVED}-instance"));
        let stacks = ["cluster", "step"]
            .map(|it| self.arn("cloudformation", format_args!("stack/{DERIVED}-{it}*")));
        let secrets = self.whole_arns("secretsmanager", self.patterns(List::SECRETS, Mode::Read));
        [
            allow(
                "ReadProfiles",
                "iam:GetInstanceProfile",
                [self.arn("iam", "instance-profile/*")],
            ),
            allow("Profiles", "iam:*InstanceProfile", [profiles]),
            self.passing_cluster_roles(),
            allow(
                "Stacks",
                "cloudformation:CreateStack DeleteStack DescribeStackEvents DescribeStacks GetTemplate \
                 SetStackPolicy TagResource UntagResource UpdateStack",
                stacks,
            ),
            allow(
                "LaunchClusters",
                "elasticmapreduce:CreateSecurityConfiguration DeleteSecurityConfiguration \
                 DescribeSecurityConfiguration RunJobFlow",
                ["*"],
            ),
            allow(
                "Clusters",
                "elasticmapreduce:AddJobFlowSteps AddTags DescribeCluster DescribeStep Get*Policy List* \
                 Modify* Put*Policy Remove* Set* TerminateJobFlows",
                [self.arn("elasticmapreduce", "cluster/*")],
            ),
            allow("KerberosSecrets", "secretsmanager:GetSecretValue", secrets),
        ]
    }
}
