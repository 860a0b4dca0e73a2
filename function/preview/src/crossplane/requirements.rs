//! Calling one step until Crossplane has fetched every object that it requires.

use std::collections::BTreeMap;
use std::sync::Arc;

use function_emr_core::wire::proto::{
    self, Capability, ResourceSelector, RunFunctionRequest, RunFunctionResponse,
};
use prost::Message;

use super::error::{Error, MAX_CALLS};
use crate::function::Function;
use crate::store::Id;

/// A major release of Crossplane. The model differs only in how a step's requirements are answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Major {
    /// 1.20. It answers `extra_resources` alone, and never in a reconcile's first call.
    #[default]
    One,
    /// 2.4. It sends its capabilities, also answers `resources`, and fills the first call with
    /// what the step required in the last reconcile.
    Two,
}

const CAPABILITIES: [Capability; 5] = [
    Capability::Capabilities,
    Capability::RequiredResources,
    Capability::Credentials,
    Capability::Conditions,
    Capability::RequiredSchemas,
];

/// Finds the objects that a selector matches.
pub(super) type Fetch<'a> = &'a dyn Fn(&ResourceSelector) -> proto::Resources;

type Selectors = BTreeMap<String, ResourceSelector>;

/// What each step of one pipeline required, by the step's index.
pub(super) type Required = BTreeMap<usize, Selectors>;

/// Calls steps, and remembers what they required.
#[derive(Clone, Debug, Default)]
pub(crate) struct Caller {
    pub(crate) major: Major,
    /// A shortcut for Crossplane 1 that halves the calls of a plan, and ends in the same responses:
    /// each first call already answers `first_requirements`.
    pub(crate) answers_ahead: bool,
    first_requirements: Option<Arc<proto::Requirements>>,
    /// For Crossplane 2, what each composite required in its last reconcile that was not fatal.
    last_required: BTreeMap<Id, Arc<Required>>,
}

impl Caller {
    /// Returns the last response of the step at `index` of a composite's pipeline.
    pub(super) fn call(
        &mut self,
        function: &mut Function,
        request: &mut RunFunctionRequest,
        (composite, index): (&Id, usize),
        fetch: Fetch<'_>,
    ) -> Result<RunFunctionResponse, Error> {
        match self.major {
            Major::One => self.call_as_one(function, request, fetch),
            Major::Two => {
                let last = self.last_required.get(composite).and_then(|steps| steps.get(&index));
                call_as_two(function, request, last, fetch)
            }
        }
    }

    pub(super) fn remember(&mut self, composite: &Id, required: Required) {
        if self.major == Major::Two {
            self.last_required.insert(composite.clone(), Arc::new(required));
        }
    }

    /// Forgets what was required, as Crossplane does when it restarts.
    pub(crate) fn restart(&mut self) {
        self.last_required.clear();
    }

    fn call_as_one(
        &mut self,
        function: &mut Function,
        request: &mut RunFunctionRequest,
        fetch: Fetch<'_>,
    ) -> Result<RunFunctionResponse, Error> {
        let mut asked = self.first_requirements.as_deref().cloned();
        let mut is_guess = asked.is_some();
        for _ in 0..MAX_CALLS {
            request.extra_resources = answers(asked.as_ref().map(|it| &it.extra_resources), fetch);
            let response = send(function, request)?;
            // A guess may hold another step's answers, which may be why this step failed.
            if response.requirements == asked || (!is_guess && is_fatal(&response)) {
                return Ok(response);
            }
            (asked, is_guess) = (response.requirements, false);
            request.context = response.context;
            if self.answers_ahead && self.first_requirements.is_none() {
                self.first_requirements = asked.clone().map(Arc::new);
            }
        }
        Err(Error::Requirements)
    }
}

fn call_as_two(
    function: &mut Function,
    request: &mut RunFunctionRequest,
    last: Option<&Selectors>,
    fetch: Fetch<'_>,
) -> Result<RunFunctionResponse, Error> {
    let prefetched = answers(last, fetch);
    request.meta.get_or_insert_default().capabilities = CAPABILITIES.map(i32::from).into();
    (request.required_resources, request.extra_resources) = (prefetched.clone(), BTreeMap::new());
    let mut asked = None;
    for call in 0..MAX_CALLS {
        let response = send(function, request)?;
        if is_fatal(&response) || response.requirements == asked {
            return Ok(response);
        }
        let wanted = response.requirements.as_ref();
        // What was prefetched stays in every call, whether or not the step still requires it.
        let mut required = prefetched.clone();
        required.extend(answers(wanted.map(|it| &it.resources), fetch));
        let extra = answers(wanted.map(|it| &it.extra_resources), fetch);
        if call == 0 && required == request.required_resources && extra.is_empty() {
            return Ok(response);
        }
        (request.required_resources, request.extra_resources) = (required, extra);
        (asked, request.context) = (response.requirements, response.context);
    }
    Err(Error::Requirements)
}

/// All that a response requires, in either field.
pub(super) fn selectors(response: &RunFunctionResponse) -> Selectors {
    let both = response.requirements.iter().flat_map(|it| [&it.resources, &it.extra_resources]);
    both.flat_map(Clone::clone).collect()
}

fn answers(selectors: Option<&Selectors>, fetch: Fetch<'_>) -> BTreeMap<String, proto::Resources> {
    selectors.into_iter().flatten().map(|(name, it)| (name.clone(), fetch(it))).collect()
}

fn send(
    function: &mut Function,
    request: &RunFunctionRequest,
) -> Result<RunFunctionResponse, Error> {
    let bytes = function(request.encode_to_vec().into()).map_err(Error::Call)?;
    Ok(RunFunctionResponse::decode(bytes)?)
}

fn is_fatal(response: &RunFunctionResponse) -> bool {
    response.results.iter().any(|result| result.severity() == proto::Severity::Fatal)
}
