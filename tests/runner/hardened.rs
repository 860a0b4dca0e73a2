//! The runner on a host that lets no process make memory executable.

use std::{env, thread};

use function_emr::engine::{Error, Limits};
use prost::Message;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use tokio::runtime;

use crate::support::requests::tagged;
use crate::support::runner::Runner;
use crate::support::unruly;

/// Makes `mprotect` fail whenever it asks for `PROT_EXEC`, as systemd's `MemoryDenyWriteExecute`
/// does. This holds for the calling thread, and for each process that the thread starts.
fn refuse_to_make_pages_executable() {
    let execute = libc::PROT_EXEC as u64;
    let asks_to_execute =
        SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(execute), execute);
    let rule = SeccompRule::new(vec![asks_to_execute.unwrap()]).unwrap();
    let filter = SeccompFilter::new(
        [(libc::SYS_mprotect, vec![rule])].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EPERM as u32),
        env::consts::ARCH.try_into().unwrap(),
    );
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

#[test]
fn the_sandbox_answers_where_no_page_may_be_made_executable() {
    let scenario = async || {
        refuse_to_make_pages_executable();
        // The filter works: a guest that is not part of the binary's code cannot be loaded.
        let refusal = unruly::load(Limits::default()).err().unwrap();
        assert!(matches!(&refusal, Error::Host(why) if why.contains("executable")), "{refusal}");

        let runner = Runner::insecure(&[]).await;
        assert_eq!(runner.logged("serving")[0]["engine"], "wasm");
        let request = tagged("hardened").encode_to_vec();
        let expected = function_emr_core::run(request.clone().into()).unwrap();
        assert_eq!(runner.caller().await.call(request).await.unwrap(), expected);
    };
    // A filter cannot be lifted, so it gets a thread of its own.
    let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
    thread::spawn(move || runtime.block_on(scenario())).join().unwrap();
}
