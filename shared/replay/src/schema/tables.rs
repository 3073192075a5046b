//! The macros that turn a table into a [`Store`](super::Store) and a [`Load`](super::Load).
//!
//! A field's row is `"stored name" => live_field: Type`. With `= value` after it, the field takes that value when it is
//! missing or unreadable. Without, the whole record is then unreadable.

/// Structs, stored as records. `Type[most]` limits how many of them a list may have.
macro_rules! records {
    ($($type:ident $([$most:expr])? { $($name:literal => $field:ident: $unit:ty $(= $fallback:expr)?),* $(,)? })*) => {$(
        impl $crate::schema::Store for $type {
            fn store(&self, to: &mut $crate::schema::Serializer) {
                let Self { $($field),* } = self;
                to.record(&[$(($name, $field)),*]);
            }
        }

        impl $crate::schema::Load for $type {
            $(const MOST_IN_LIST: u64 = $most;)?

            fn load(from: &mut $crate::schema::Parser) -> Option<Self> {
                $crate::schema::tables::load_record!(from, [Self] $($name => $field: $unit $(= $fallback)?),*)
            }
        }
    )*};
}

/// Enums. A row is `"name" => Unit`, `"name" => Newtype(value: Type)` or `"name" => Struct { rows }`.
macro_rules! variants {
    ($($type:ident {$(
        $name:literal => $variant:ident
        $(($value:ident: $value_unit:ty))?
        $({ $($key:literal => $field:ident: $unit:ty $(= $fallback:expr)?),* $(,)? })?
    ),* $(,)? })*) => {$(
        impl $crate::schema::Store for $type {
            fn store(&self, to: &mut $crate::schema::Serializer) {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),* })? => {
                        $crate::schema::tables::store_variant!(to, $name $(($value))? $({ $($key => $field),* })?)
                    }
                )*}
            }
        }

        impl $crate::schema::Load for $type {
            fn load(from: &mut $crate::schema::Parser) -> Option<Self> {
                let (name, has_value) = from.variant()?;
                match name {
                    $($name => $crate::schema::tables::load_variant!(
                        from, has_value, $variant $(($value_unit))? $({ $($key => $field: $unit $(= $fallback)?),* })?
                    ),)*
                    _ => None,
                }
            }
        }
    )*};
}

macro_rules! store_variant {
    ($to:ident, $name:literal) => {
        $to.text($name)
    };
    ($to:ident, $name:literal ($value:ident)) => {
        $to.record(&[($name, $value)])
    };
    ($to:ident, $name:literal { $($key:literal => $field:ident),* }) => {{
        $to.variant($name);
        $to.record(&[$(($key, $field)),*]);
    }};
}

macro_rules! load_variant {
    ($from:ident, $has_value:ident, $variant:ident) => {
        (!$has_value).then_some(Self::$variant)
    };
    ($from:ident, $has_value:ident, $variant:ident ($unit:ty)) => {
        if $has_value { <$unit as $crate::schema::Load>::load($from).map(Self::$variant) } else { None }
    };
    ($from:ident, $has_value:ident, $variant:ident { $($rows:tt)* }) => {
        if $has_value { $crate::schema::tables::load_record!($from, [Self::$variant] $($rows)*) } else { None }
    };
}

macro_rules! load_record {
    ($from:ident, [$($path:tt)*] $($name:literal => $field:ident: $unit:ty $(= $fallback:expr)?),*) => {{
        $(let mut $field: Option<$unit> = None;)*
        $from.record(&mut [$(($name, &mut $field)),*])?;
        Some($($path)* { $($field: $field $(.or(Some($fallback)))? ?),* })
    }};
}

pub(crate) use {load_record, load_variant, records, store_variant, variants};
