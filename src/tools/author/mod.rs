//! Making problems and cases: `judge new`, `judge add` and `judge bless`.

pub mod add;
pub mod bless;
mod destination;
pub mod new;
mod scaffold;
mod skeleton;
mod template;
pub mod warm_up;

pub use destination::{Destination, DestinationFlags, DestinationKind};
pub use template::Origin;

pub use scaffold::{
    NEWER_COMMANDS, check_case_name, check_name, create_case, create_numbered_case, is_reserved,
};
