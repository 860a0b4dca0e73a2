-- Argo CD's health for every kind of function-emr and provider-emr. The first line that fits decides.
-- - Being deleted: Progressing. Paused: Suspended. Edited and not yet seen: Progressing.
-- - Held by a finding, or not reconciled: Degraded.
-- - A job is Degraded if its run failed, was refused, or was cancelled while not suspended. It is Progressing
--   while it is provisioned or a run is active, but a running schedule or stream is Healthy. It is Suspended
--   if it is suspended, paused or stuck, and otherwise Healthy.
-- - A cluster is Degraded if it has failed or ended, or a step's fate is unknown. It is Suspended if it was
--   suspended, Progressing while it changes, and otherwise Healthy, even if a step failed.
-- - A JobRun is Healthy once completed, Suspended if stopped by `cancel`, and Degraded by any other end.
-- - A ClusterWatch is Degraded once its cluster has ended, and a ProviderConfig if it is unusable.
-- - Anything else is Healthy once it is Ready, and Progressing until then.
-- Argo CD opens no string library for this script, and gives it the object as `obj`.

local spec, status = obj.spec or {}, obj.status or {}

local function condition(name)
  for _, each in ipairs(status.conditions or {}) do
    if each.type == name then
      return each
    end
  end
  return {}
end

local ready, synced = condition("Ready"), condition("Synced")
local valid, provisioned = condition("Valid"), condition("Provisioned")

local function health(word, message)
  return { status = word, message = message or "" }
end

local function of_provider_config()
  local words = { True = "Healthy", False = "Degraded" }
  return health(words[ready.status or ""] or "Progressing", ready.message)
end

local function of_job_run()
  local job = status.atProvider or {}
  local is_stopped = job.state == "CANCELLED" and spec.forProvider.cancel and not job.timedOut
  if job.state == "COMPLETED" then
    return health("Healthy", ready.message)
  elseif is_stopped then
    return health("Suspended", ready.message)
  elseif job.state == "FAILED" or job.state == "LOST" or job.state == "CANCELLED" then
    return health("Degraded", (ready.message or "") .. (job.stateDetails and " " .. job.stateDetails or ""))
  end
  return health("Progressing", ready.message)
end

local function of_cluster_watch()
  local cluster = status.atProvider or {}
  local why = (cluster.stateChangeReason or {}).message
  if ready.status == "True" then
    return health("Healthy", ready.message)
  elseif ready.status and (cluster.state == "TERMINATED" or cluster.state == "TERMINATED_WITH_ERRORS") then
    return health("Degraded", (ready.message or "") .. (why and ": " .. why or ""))
  end
  return health("Progressing", ready.message)
end

-- For a claim that has nothing left to do but be provisioned.
local function at_rest(message)
  if provisioned.status ~= "True" then
    return health("Progressing", provisioned.message)
  end
  return health("Healthy", message)
end

local function of_job()
  local phase, run = status.phase, condition("Succeeded")
  local asked = spec.jobParams or spec
  local spent = (status.spent or {}).number or (status.job or {}).run or 0
  local has_ended = phase == "Succeeded" or phase == "Failed" or phase == "Cancelled"
  local is_paused = asked.suspend or (spec.schedule or {}).paused

  -- Just after `run` is raised, the status is still the previous run's.
  if has_ended and (asked.run or 0) > spent then
    return health("Progressing", "Run " .. asked.run .. " has not been submitted yet.")
  elseif phase == "Failed" or run.reason == "Refused" or (phase == "Cancelled" and not is_paused) then
    return health("Degraded", run.message)
  elseif phase == "Provisioning" then
    return health("Progressing", provisioned.status == "False" and provisioned.message or run.message)
  elseif phase == "Running" and run.reason == "Running" and (spec.schedule or spec.restartPolicy == "Always") then
    return health("Healthy", run.message)
  elseif phase == "Submitted" or phase == "Running" or phase == "Cancelling" then
    return health("Progressing", run.message)
  elseif is_paused or (phase == "Suspended" and run.reason ~= "NotRequested") then
    return health("Suspended", run.message)
  end
  return at_rest(run.message)
end

local function of_cluster()
  local applied = condition("Applied")
  if status.phase == "Failed" or status.phase == "Terminated" then
    return health("Degraded", provisioned.message)
  elseif status.phase == "Suspended" then
    return health("Suspended", spec.suspend and "No cluster runs while `suspend` is set." or provisioned.message)
  end
  for _, step in ipairs(status.steps or {}) do
    if step.state == "Unknown" and provisioned.status == "False" then
      return health("Degraded", provisioned.message)
    end
  end
  -- An edit that only a new launch can apply is a warning, and no wait mends it.
  if provisioned.status == "True" and applied.status == "False" and applied.reason ~= "Frozen" then
    return health("Progressing", applied.message)
  end
  return at_rest(applied.message)
end

if obj.metadata.deletionTimestamp then
  return health("Progressing", "It is being deleted.")
elseif (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
  return health("Suspended", "The annotation crossplane.io/paused stops all work on it.")
elseif synced.observedGeneration and synced.observedGeneration < obj.metadata.generation then
  return health("Progressing", "Its latest edit has not been seen yet.")
elseif valid.status == "False" then
  return health("Degraded", valid.message)
elseif synced.status == "False" and synced.reason ~= "ReconcilePaused" then
  return health("Degraded", synced.message)
elseif valid.reason == "FatalError" then
  -- Crossplane does not copy a composite's Synced to its claim, so this is all that a claim shows.
  return health("Degraded", "Crossplane cannot reconcile its composite, whose condition Synced says why.")
elseif obj.kind == "ProviderConfig" then
  return of_provider_config()
elseif obj.kind == "JobRun" then
  return of_job_run()
elseif obj.kind == "ClusterWatch" then
  return of_cluster_watch()
elseif not valid.status and ready.status == "True" then
  -- Another Composition has it, as before a migration from crossplane-on-eks.
  return health("Healthy")
elseif valid.status ~= "True" then
  return health("Progressing", "The function has not reported on it yet.")
elseif obj.kind == "EMRCluster" or obj.kind == "XEMRCluster" then
  return of_cluster()
elseif status.phase then
  return of_job()
elseif ready.status == "True" then
  return at_rest(valid.message)
end
return health("Progressing", provisioned.message or ready.message)
