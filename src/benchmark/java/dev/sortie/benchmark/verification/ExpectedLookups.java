package dev.sortie.benchmark.verification;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sortie.benchmark.data.Dataset;
import dev.sortie.benchmark.data.Events;
import dev.sortie.benchmark.data.Format;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The events of some users, in the order of the input, as found by a scan of all of it. */
public final class ExpectedLookups {
    private final UnaryOperator<String> sequence;
    private final Map<String, List<String>> byUser;

    public ExpectedLookups(Events events, List<Path> files, int[] users) {
        sequence = Format.reader(events, Dataset.SEQUENCE);
        UnaryOperator<String> user = Format.reader(events, Events.USER);
        Set<String> wanted = Arrays.stream(users).mapToObj(String::valueOf).collect(toSet());
        byUser = files.parallelStream()
                .map(file -> {
                    try (Stream<String> records = events.records(List.of(file))) {
                        return records.filter(record -> wanted.contains(user.apply(record)))
                                .toList();
                    }
                })
                .flatMap(List::stream)
                .collect(groupingBy(user));
    }

    /** Throws {@link IllegalStateException} unless {@code result} is the user's events, byte for byte. */
    public void checkRecords(int user, String result) {
        String expected = eventsOf(user).map(record -> record + "\n").collect(joining());
        OutputVerifier.require(result.equals(expected), "Wrong events for user " + user + ":\n" + result);
    }

    /** Throws {@link IllegalStateException} unless {@code found} are the user's sequence numbers, in any order. */
    public void checkSequences(int user, List<Long> found) {
        List<Long> expected = eventsOf(user).map(sequence).map(Long::valueOf).toList();
        OutputVerifier.require(
                found.stream().sorted().toList().equals(expected), "Wrong events for user " + user + ": " + found);
    }

    private Stream<String> eventsOf(int user) {
        return byUser.getOrDefault(String.valueOf(user), List.of()).stream();
    }
}
