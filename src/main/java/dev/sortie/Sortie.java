package dev.sortie;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the service. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Sortie {
    private Sortie() {}

    public static void main(String[] arguments) {
        SpringApplication.run(Sortie.class, arguments);
    }
}
