//! Reviews every comment in a scope, old ones too.
