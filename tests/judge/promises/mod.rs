//! What users stored with a release still opens, and what its manual showed still works. There is a
//! module for each format version. A test here changes only with a step in CHANGELOG.md.

mod version_1;
mod version_2;

use serde_json::Value;

type Field = (&'static str, fn(&Value) -> bool);

fn assert_has_fields(object: &Value, fields: &[Field]) {
    for (name, is_right_type) in fields {
        assert!(object.get(name).is_some_and(is_right_type), "{name} in {object}");
    }
}
