package dev.sortie;

import dev.sortie.cli.SortieCommand;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the service or, given a command, the command line. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Sortie {
    private Sortie() {}

    public static void main(String[] arguments) {
        if (arguments.length == 0
                || (arguments[0].startsWith("--")
                        && !List.of("--help", "--version").contains(arguments[0]))) {
            SpringApplication.run(Sortie.class, arguments);
        } else {
            SortieCommand.main(arguments);
        }
    }
}
