package dev.sortie.client;

import dev.sortie.runtime.error.ErrorCode;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertPathBuilderException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Which servers the client trusts, and why it has refused one. */
final class ClientTls {
    private ClientTls() {}

    /**
     * Trusts only the {@code trusted} certificates or, if there are none, Java's. {@link HttpClient} always needs a context.
     * For plain HTTP it gets an empty one, which saves loading certificates.
     */
    static SSLContext contextFor(URI server, List<Certificate> trusted) {
        try {
            boolean secure = "https".equalsIgnoreCase(server.getScheme());
            if (secure && trusted.isEmpty()) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], secure ? trusting(trusted) : new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw ErrorCode.INTERNAL_ERROR.because("TLS cannot be set up: " + e.getMessage());
        }
    }

    private static TrustManager[] trusting(List<Certificate> certificates)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate each : certificates) {
            store.setCertificateEntry(String.valueOf(store.size()), each);
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    /** What to tell the user, if {@code failure} is the client's refusal of the server's certificate. */
    static Optional<String> refusal(IOException failure) {
        if (ExceptionUtils.indexOfType(failure, CertificateException.class) < 0) {
            return Optional.empty();
        }
        Throwable cause = ExceptionUtils.getRootCause(failure);
        String reason = cause instanceof CertPathBuilderException ? "its issuer is unknown" : cause.getMessage();
        return Optional.of(
                "The server's certificate is not trusted: " + reason + ". It must be current, name this host,"
                        + " and be issued by an authority that Java trusts or that --cacert FILE gives.");
    }
}
