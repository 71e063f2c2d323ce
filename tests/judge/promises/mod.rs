//! What was released keeps working, with a module for each format version. These tests may gain
//! lines, and must never lose or change one.

mod version_1;
mod version_2;

use serde_json::Value;

type Field = (&'static str, fn(&Value) -> bool);

fn assert_has_fields(object: &Value, fields: &[Field]) {
    for (name, is_right_type) in fields {
        assert!(object.get(name).is_some_and(is_right_type), "{name} in {object}");
    }
}
