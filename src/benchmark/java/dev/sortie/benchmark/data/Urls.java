package dev.sortie.benchmark.data;

import static dev.sortie.benchmark.data.RandomValues.alphanumeric;
import static dev.sortie.benchmark.data.RandomValues.oneOf;

import java.util.List;
import java.util.random.RandomGenerator;

/** URLs of about 90 bytes. Each shares a prefix of about 70 bytes with thousands of others. */
public record Urls() implements Dataset {
    private static final List<String> HOSTS = List.of("www.example.com", "shop.example.com", "static.example.org");
    private static final List<String> SECTIONS = List.of("catalog/products", "catalog/reviews", "support/articles");
    private static final List<String> DEPARTMENTS =
            List.of("electronics", "home-and-garden", "home-office", "outdoors");
    private static final List<String> SHELVES = List.of("accessories", "best-sellers", "clearance", "new-arrivals");

    @Override
    public String fileName() {
        return "urls.txt";
    }

    @Override
    public String record(long sequence, RandomGenerator random) {
        return "https://" + oneOf(HOSTS, random) + "/" + oneOf(SECTIONS, random) + "/" + oneOf(DEPARTMENTS, random)
                + "/" + oneOf(SHELVES, random) + "/item-" + random.nextInt(1_000_000) + "?ref="
                + alphanumeric(4, random);
    }
}
