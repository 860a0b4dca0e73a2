//! The TypeScript declarations of what the playground's module takes and gives.

use std::collections::BTreeMap;

use function_emr_web::{Draft, Example, Outcome};
use ts_rs::{Config, TS, TypeVisitor};

use crate::Generated;

const HEADER: &str = "// Generated from function/web/src by `make generate`. Do not edit.\n";

/// `view.d.ts`, with the three types of the module's exports and every type that they use.
pub fn generate() -> Generated {
    let mut declarations = Declarations::default();
    declarations.visit::<Draft>();
    declarations.visit::<Example>();
    declarations.visit::<Outcome>();
    let text = declarations.by_name.into_values().fold(HEADER.to_owned(), |all, one| all + &one);
    let text = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    Generated([("function/web/page/view.d.ts".to_owned(), text)].into())
}

#[derive(Default)]
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types, such as strings and lists, have no path and need no declaration.
        if T::output_path().is_none() || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let text = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), text);
        T::visit_dependencies(self);
    }
}
