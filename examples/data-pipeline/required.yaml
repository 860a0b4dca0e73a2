# A stand-in for the namespace's virtual cluster, which the jobs look up.
apiVersion: emrcontainers.aws.crossplane.io/v1alpha1
kind: VirtualCluster
metadata:
  name: presumed
spec:
  forProvider:
    containerProvider:
      info:
        eksInfo:
          namespace: sales
    region: eu-west-1
  providerConfigRef:
    name: default
status:
  atProvider:
    id: standin0presumed0cluster0
  conditions:
  - status: "True"
    type: Ready
