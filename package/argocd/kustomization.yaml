# Argo CD's health checks, as keys to merge into argocd-cm. docs/tasks/gitops.md says how.
# Each kind has a key of its own: Argo CD prefers that to any wildcard, and picks among wildcards by chance.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generatorOptions:
  disableNameSuffixHash: true
configMapGenerator:
  - name: argocd-cm
    files:
      - resource.customizations.health.awsblueprints.io_EMRContainer=health.lua
      - resource.customizations.health.awsblueprints.io_XEMRContainer=health.lua
      - resource.customizations.health.awsblueprints.io_IRSA=health.lua
      - resource.customizations.health.awsblueprints.io_XIRSA=health.lua
      - resource.customizations.health.awsblueprints.io_ObjectStorage=health.lua
      - resource.customizations.health.awsblueprints.io_XObjectStorage=health.lua
      - resource.customizations.health.awsblueprints.io_XIAMPolicy=health.lua
      - resource.customizations.health.emr.crossplane.io_EMRCluster=health.lua
      - resource.customizations.health.emr.crossplane.io_XEMRCluster=health.lua
      - resource.customizations.health.emr.crossplane.io_EMRVirtualCluster=health.lua
      - resource.customizations.health.emr.crossplane.io_XEMRVirtualCluster=health.lua
      - resource.customizations.health.emr.crossplane.io_SparkJob=health.lua
      - resource.customizations.health.emr.crossplane.io_XSparkJob=health.lua
      - resource.customizations.health.emr.crossplane.io_SparkRole=health.lua
      - resource.customizations.health.emr.crossplane.io_XSparkRole=health.lua
      - resource.customizations.health.emr.m.crossplane.io_EMRCluster=health.lua
      - resource.customizations.health.emr.m.crossplane.io_EMRVirtualCluster=health.lua
      - resource.customizations.health.emr.m.crossplane.io_SparkJob=health.lua
      - resource.customizations.health.emr.m.crossplane.io_SparkRole=health.lua
      - resource.customizations.health.containers.emr.crossplane.io_ClusterWatch=health.lua
      - resource.customizations.health.containers.emr.crossplane.io_JobRun=health.lua
      - resource.customizations.health.containers.emr.crossplane.io_ProviderConfig=health.lua
      - resource.customizations.health.containers.emr.m.crossplane.io_ClusterWatch=health.lua
      - resource.customizations.health.containers.emr.m.crossplane.io_JobRun=health.lua
