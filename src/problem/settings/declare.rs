//! The macro with which each key of a settings file is declared, once.

/// Declares a struct with a value for every key, and a partial one with only the keys that one
/// file or the command line gives.
///
/// A line is `field: Type = default => reader;`, where the default may be left to the type and the
/// reader takes the value from an [`Entry`](super::entry::Entry). The key is the field's name with
/// dashes. Fields in the braces of the first struct are ordinary fields, not keys.
macro_rules! declare_keys {
    (
        $(#[$full_attribute:meta])*
        pub struct $Full:ident {
            $($(#[$other_attribute:meta])* $visibility:vis $other:ident: $Other:ty,)*
        }

        $(#[$partial_attribute:meta])*
        pub struct $Partial:ident;

        $(
            $(#[doc = $doc:tt])*
            $(#[arg $flag:tt])*
            $field:ident: $Type:ty $(= $default:expr)? => $read:expr;
        )*
    ) => {
        $(#[$full_attribute])*
        pub struct $Full {
            $($(#[$other_attribute])* $visibility $other: $Other,)*
            $($(#[doc = $doc])* pub $field: $Type,)*
        }

        $(#[$partial_attribute])*
        pub struct $Partial {
            $($(#[doc = $doc])* $(#[arg $flag])* pub $field: Option<$Type>,)*
        }

        impl Default for $Full {
            fn default() -> Self {
                Self {
                    $($other: Default::default(),)*
                    $($field: declare_keys!(@default $($default)?),)*
                }
            }
        }

        impl $Full {
            fn apply(&mut self, partial: &$Partial) {
                $(if let Some(value) = &partial.$field {
                    self.$field.clone_from(value);
                })*
            }
        }

        impl $Partial {
            fn keys() -> Vec<String> {
                vec![$(stringify!($field).replace('_', "-")),*]
            }

            /// Takes the value of one `key = value`.
            fn read<'a>(&mut self, entry: &Entry<'a>) -> Result<()> {
                $(if entry.is_for(stringify!($field)) {
                    let read: fn(&Entry<'a>) -> Result<$Type> = $read;
                    return read(entry).map(|value| self.$field = Some(value));
                })*
                Err(entry.unknown(&Self::keys()))
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

pub(super) use declare_keys;
