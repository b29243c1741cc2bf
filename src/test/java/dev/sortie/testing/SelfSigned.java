package dev.sortie.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A self-signed certificate for 127.0.0.1 and its key, as PEM files. It needs openssl. */
public record SelfSigned(Path file, Path key) {
    /** Writes {@code sortie.crt} and {@code sortie.key}. */
    public static SelfSigned createIn(Path directory) {
        SelfSigned made = new SelfSigned(directory.resolve("sortie.crt"), directory.resolve("sortie.key"));
        List<String> openssl = new ArrayList<>(List.of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes"));
        openssl.addAll(List.of("-subj", "/CN=sortie.test", "-addext", "subjectAltName=IP:127.0.0.1"));
        openssl.addAll(List.of("-keyout", made.key.toString(), "-out", made.file.toString()));
        Programs.run(openssl.toArray(String[]::new));
        return made;
    }
}
