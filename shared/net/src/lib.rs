//! Skulk's wire format, QUIC set-up and windowless client.
