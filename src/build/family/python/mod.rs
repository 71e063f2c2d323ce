//! Python, which would let any file beside a source hide a standard module.

use std::env;
use std::ffi::OsString;

use super::Compiler;
use crate::problem::Source;
use crate::support::cache::Cache;
use crate::support::error::Result;

pub struct Python;

impl Compiler for Python {
    fn runtime_variables(
        &self,
        cache: &Cache,
        source: &Source,
    ) -> Result<Vec<(OsString, OsString)>> {
        let hook = cache.shared_files(&[("sitecustomize.py", include_str!("neighbours.py"))])?;
        let own = source.variables.iter().rfind(|(name, _)| name == "PYTHONPATH");
        let own = own.map(|(_, value)| value.clone()).or_else(|| env::var_os("PYTHONPATH"));
        let mut path = hook.into_os_string();
        if let Some(own) = own.filter(|own| !own.is_empty()) {
            path.extend([if cfg!(windows) { ";" } else { ":" }.as_ref(), own.as_os_str()]);
        }
        Ok(vec![("PYTHONPATH".into(), path), ("JUDGE_SOURCE".into(), source.path.clone().into())])
    }
}
