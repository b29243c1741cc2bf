package dev.sortie.cluster.peer;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.NamedParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.Locale;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V1TBSCertificateGenerator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;

/**
 * TLS 1.3 without certificate management. An Ed25519 key is derived from the secret. Its signatures are deterministic,
 * so every replica builds the same self-signed certificate, and trusts only that. Thread-safe.
 */
final class PeerTls {
    private static final String ED25519 = "Ed25519";

    /** From RFC 8410. */
    private static final ASN1ObjectIdentifier ED25519_ID = new ASN1ObjectIdentifier("1.3.101.112");

    private static final int HANDSHAKE_MILLIS = 10_000;

    private final SSLSocketFactory sockets;

    PeerTls(ClusterSecret secret) {
        try {
            byte[] seed = secret.keyFor("certificate");
            PrivateKey key = KeyFactory.getInstance(ED25519)
                    .generatePrivate(new EdECPrivateKeySpec(NamedParameterSpec.ED25519, seed));
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("replica", key, new char[0], new Certificate[] {certificate(seed, key)});
            KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
            own.init(store, new char[0]);
            TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
            trusted.init(store);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
            this.sockets = context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It is valid at all times, so that a wrong clock cuts no replica off. */
    private static Certificate certificate(byte[] seed, PrivateKey key) throws GeneralSecurityException, IOException {
        AlgorithmIdentifier algorithm = new AlgorithmIdentifier(ED25519_ID);
        X500Name name = new X500Name("CN=sortie");
        V1TBSCertificateGenerator fields = new V1TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(BigInteger.ONE));
        fields.setSignature(algorithm);
        fields.setIssuer(name);
        fields.setSubject(name);
        fields.setStartDate(new Time(Date.from(Instant.EPOCH), Locale.ROOT));
        fields.setEndDate(new Time(Date.from(Instant.parse("9999-12-31T23:59:59Z")), Locale.ROOT));
        fields.setSubjectPublicKeyInfo(new SubjectPublicKeyInfo(
                algorithm,
                new Ed25519PrivateKeyParameters(seed).generatePublicKey().getEncoded()));
        TBSCertificate unsigned = fields.generateTBSCertificate();
        Signature signer = Signature.getInstance(ED25519);
        signer.initSign(key);
        signer.update(unsigned.getEncoded());
        byte[] signed = new DERSequence(new ASN1Encodable[] {unsigned, algorithm, new DERBitString(signer.sign())})
                .getEncoded();
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    /** Performs the TLS handshake over a connected socket, and returns the encrypted socket. */
    Socket secure(BatchingSocket plain, boolean asClient) throws IOException {
        if (asClient) {
            plain.batchReads();
        } else {
            plain.batchWrites();
        }
        SSLSocket socket =
                (SSLSocket) sockets.createSocket(plain, plain.getInetAddress().getHostAddress(), plain.getPort(), true);
        socket.setUseClientMode(asClient);
        socket.setNeedClientAuth(true);
        socket.setEnabledProtocols(new String[] {"TLSv1.3"});
        socket.setEnabledCipherSuites(new String[] {"TLS_AES_128_GCM_SHA256"});
        socket.setSoTimeout(HANDSHAKE_MILLIS);
        socket.startHandshake();
        socket.setSoTimeout(0);
        return socket;
    }
}
