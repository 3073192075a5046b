//! Certificates. No authority vouches for one: a client checks its fingerprint against an invite or a pin.

use std::sync::Arc;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use ring::hmac;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use skulk_protocol::Fingerprint;

/// The name in every certificate.
pub const NAME: &str = "skulk";
/// The application protocol of a native client.
pub const ALPN: &[u8] = b"skulk";

#[derive(Debug, thiserror::Error)]
#[error("it is not a certificate with its private key: {0}")]
pub struct BadCertificate(String);

fn bad(cause: impl ToString) -> BadCertificate {
    BadCertificate(cause.to_string())
}

/// A server's certificate, with its private key.
pub struct Certificate {
    public: CertificateDer<'static>,
    private: PrivateKeyDer<'static>,
    tls: Arc<QuicServerConfig>,
}

impl Certificate {
    /// A new one, as the text that [`Self::from_pem`] reads.
    pub fn generate_pem() -> String {
        let made = rcgen::generate_simple_self_signed([NAME.to_owned()]).expect("the name is a legal one");
        made.cert.pem() + &made.signing_key.serialize_pem()
    }

    pub fn from_pem(pem: &str) -> Result<Self, BadCertificate> {
        let public = CertificateDer::from_pem_slice(pem.as_bytes()).map_err(bad)?;
        let private = PrivateKeyDer::from_pem_slice(pem.as_bytes()).map_err(bad)?;
        let builder = rustls::ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
        let builder = builder.map_err(bad)?.with_no_client_auth();
        let mut tls = builder.with_single_cert(vec![public.clone()], private.clone_key()).map_err(bad)?;
        tls.alpn_protocols = vec![ALPN.into()];
        tls.send_tls13_tickets = 0;
        Ok(Self { public, private, tls: Arc::new(QuicServerConfig::try_from(tls).map_err(bad)?) })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.public)
    }

    pub(super) fn server_config(&self) -> quinn::ServerConfig {
        quinn::ServerConfig::with_crypto(self.tls.clone())
    }

    pub(super) fn reset_key(&self) -> hmac::Key {
        let derived = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, self.private.secret_der()), b"stateless reset");
        hmac::Key::new(hmac::HMAC_SHA256, derived.as_ref())
    }
}

#[expect(deprecated, reason = "ring has no post-quantum exchange, but it keeps the static and cross builds simple")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn client_config() -> quinn::ClientConfig {
    let verifier = Arc::new(AnyHolder(provider().signature_verification_algorithms));
    let builder = rustls::ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
    let builder = builder.expect("ring has TLS 1.3").dangerous().with_custom_certificate_verifier(verifier);
    let mut tls = builder.with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.into()];
    quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).expect("ring has QUIC's first cipher")))
}

/// The fingerprint of the certificate whose private key the server proved that it holds.
pub fn fingerprint_of(connection: &quinn::Connection) -> Option<Fingerprint> {
    let chain = connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
    chain.first().map(|certificate| Fingerprint::of(certificate))
}

/// Accepts any certificate whose holder signs the handshake. Dialling then checks which it was, before sending a byte.
#[derive(Debug)]
struct AnyHolder(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyHolder {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
