//! The control planes that histories are played on.
//!
//! Claims are played on each major of Crossplane, and namespaced composites on Crossplane 2, under
//! the same judges. Every managed resource must be of its composite's scope and namespace. A
//! SparkRole of the same name in another namespace must never be used.

use function_emr_behaviour::claims::{namespaced, spark};
use function_emr_behaviour::{Rig, Value};
use function_emr_preview::Files;
use function_emr_preview::crossplane::Major;

/// A release of Crossplane, and the scope of the composites on it. Its number is its histories' seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    ClaimsOn1,
    ClaimsOn2,
    /// Namespaced composites, which only Crossplane 2 has.
    Namespaced,
}

impl Plane {
    pub const COUNT: usize = 3;
    /// A judge has to catch a sabotaged function in each scope.
    pub const OF_EACH_SCOPE: [Self; 2] = [Self::ClaimsOn2, Self::Namespaced];

    pub fn major(self) -> Major {
        if self == Self::ClaimsOn1 { Major::One } else { Major::Two }
    }

    pub fn is_namespaced(self) -> bool {
        self == Self::Namespaced
    }

    /// What stands for a claim's composite here.
    pub fn composite(self, of_claim: Value) -> Value {
        if self.is_namespaced() { namespaced::of(of_claim) } else { of_claim }
    }

    /// The virtual cluster of `sales`.
    pub fn virtual_cluster(self) -> Value {
        if self.is_namespaced() { namespaced::virtual_cluster() } else { spark::virtual_cluster() }
    }

    /// A composite among these files, with the settings and the virtual cluster that a job needs.
    pub fn rig(self, composite: &Value, files: Files) -> Rig {
        let mut rig = Rig::of(composite, files).with_platform();
        rig.world.set_major(self.major());
        rig.world.set_others([self.virtual_cluster()]);
        rig
    }

    /// The job `orders` in `sales`.
    pub fn spark_job(self) -> Rig {
        self.rig(&self.composite(spark::job_composite()), Files::default())
    }
}

/// Makes a test for each plane, in which the real function must keep the promises and see the milestones.
/// Each plays half of `count` histories, or of the number in the variable `HISTORIES`.
macro_rules! the_promises_hold {
    ($histories:expr, $count:expr, $milestones:expr) => {
        $crate::plane::the_promises_hold!(
            $histories, $count, $milestones;
            the_promises_hold_on_crossplane_1: ClaimsOn1,
            the_promises_hold_on_crossplane_2: ClaimsOn2,
            the_promises_hold_when_namespaced: Namespaced
        );
    };
    ($histories:expr, $count:expr, $milestones:expr; $($name:ident: $plane:ident),+) => {$(
        #[test]
        fn $name() {
            let plane = $crate::plane::Plane::$plane;
            let count = function_emr_behaviour::histories($count) / 2;
            $histories.assert_promises_hold(plane, count, $milestones);
        }
    )+};
}
pub(crate) use the_promises_hold;
