package dev.sortie.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Programs;
import dev.sortie.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the packaged command as processes in {@code home}, one at a time, with none of this machine's own settings. */
record Commands(Path home, Map<String, String> variables) {
    record Outcome(int code, String out, String error) {}

    Commands with(String variable, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(variable, value);
        return new Commands(home, more);
    }

    Outcome run(String arguments) throws IOException, InterruptedException {
        return outcome(start(arguments));
    }

    /** The arguments are separated by spaces. */
    Process start(String arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Programs.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", Service.JAR.toString()));
        command.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("AWS_") || name.startsWith("SORTIE_"));
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        environment.put("AWS_CONFIG_FILE", home.resolve("aws-config").toString());
        environment.put(
                "AWS_SHARED_CREDENTIALS_FILE", home.resolve("aws-credentials").toString());
        environment.putAll(variables);
        return builder.redirectOutput(home.resolve("out").toFile())
                .redirectError(home.resolve("error").toFile())
                .start();
    }

    Outcome outcome(Process process) throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("The command ends")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Outcome(
                process.exitValue(), Files.readString(home.resolve("out")), Files.readString(home.resolve("error")));
    }
}
