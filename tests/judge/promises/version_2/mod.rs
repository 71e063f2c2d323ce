//! Format version 2: its settings, commands, flags, exit statuses and JSON fields, and the files
//! that users stored for it. The wording of a message is no promise, and nor is the input that a seed
//! gives.

mod commands;
mod json;
mod languages;
mod searching;
mod settings;
mod shapes;
mod stored;

use super::*;
