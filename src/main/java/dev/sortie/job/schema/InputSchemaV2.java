package dev.sortie.job.schema;

import static java.util.Objects.requireNonNullElse;

import dev.sortie.engine.SortRequest;
import dev.sortie.engine.limit.LimitSpec;
import dev.sortie.record.format.Dialect;
import dev.sortie.record.format.Escape;
import dev.sortie.record.format.Format;
import dev.sortie.record.format.Header;
import dev.sortie.record.format.Layout;
import dev.sortie.record.format.OnInvalid;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.record.format.UnsortedLines;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.SortKey;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a request and the layout of its input are stored. Members that format 1 lacks are nullable. */
final class InputSchemaV2 {
    private InputSchemaV2() {}

    record SortV2(ReadOptions options, LimitSpec selection) {}

    record LimitV2(LimitSpec.Keep keep, @Nullable Long perGroup, long skip, long limit) {}

    record OptionsV2(
            List<KeySpec> keys,
            @Nullable Format format,
            @Nullable Boolean detectsTables,
            @Nullable Charset charset,
            @Nullable Boolean nulTerminated,
            @Nullable String delimiter,
            boolean quoted,
            @Nullable Escape escape,
            @Nullable Boolean header,
            @Nullable Integer headerRows,
            @Nullable Integer footerRows,
            @Nullable String comment,
            @Nullable Field root,
            int uniqueKeys,
            boolean keepInvalid,
            @Nullable Boolean dropInvalid,
            @Nullable Boolean groupOnly,
            @Nullable Boolean presorted) {}

    record FieldV2(List<String> path) {}

    record KeyV2(KeySpec spec, boolean inferred) {}

    record LayoutV2(
            Dialect dialect,
            Header header,
            List<SortKey> keys,
            int uniqueKeys,
            boolean keepInvalid,
            List<String> fieldsSeen,
            @Nullable Boolean dropInvalid,
            @Nullable Boolean groupOnly,
            @Nullable Boolean presorted) {}

    record DialectV2(
            Format format,
            String delimiter,
            boolean quoted,
            String lineEnd,
            @Nullable Escape escape,
            @Nullable String comment,
            @Nullable Field root,
            @Nullable Charset charset) {}

    record HeaderV2(
            String text,
            int lines,
            List<String> names,
            @Nullable String namesRow,
            @Nullable Boolean refusesComments) {}

    record LinesV2(String top, String footer, int footerRows) {}

    /** In each pair of conversions, {@code d} is the domain's value and {@code s} the stored one. */
    static void register(SchemaJson json) {
        json.map(SortRequest.class, SortV2.class)
                .write(d -> new SortV2(d.options(), d.limitSpec()))
                .read(s -> new SortRequest(s.options, s.selection));
        json.map(LimitSpec.class, LimitV2.class)
                .write(d -> new LimitV2(d.keep(), d.perGroup() == 1 ? null : d.perGroup(), d.skip(), d.limit()))
                .read(s -> new LimitSpec(s.keep, requireNonNullElse(s.perGroup, 1L), s.skip, s.limit));
        json.map(ReadOptions.class, OptionsV2.class).write(InputSchemaV2::write).read(InputSchemaV2::read);
        json.map(Field.class, FieldV2.class).write(d -> new FieldV2(d.path())).read(s -> new Field(s.path));
        json.map(KeySpec.class, String.class).write(KeySpec::toString).read(KeySpec::parse);
        json.map(SortKey.class, KeyV2.class)
                .write(d -> new KeyV2(d.spec(), d.inferred()))
                .read(s -> new SortKey(s.spec, s.inferred));
        json.map(Layout.class, LayoutV2.class).write(InputSchemaV2::write).read(InputSchemaV2::read);
        json.map(Dialect.class, DialectV2.class)
                .write(d -> new DialectV2(
                        d.format(),
                        d.delimiter(),
                        d.quoted(),
                        d.lineEnd(),
                        d.escape(),
                        d.comment(),
                        d.root(),
                        d.charset()))
                .read(s -> new Dialect(
                        s.format, s.delimiter, s.quoted, s.lineEnd, s.escape, s.comment, s.root, s.charset));
        json.map(Header.class, HeaderV2.class)
                .write(d -> new HeaderV2(d.text(), d.lines(), d.names(), d.namesRow(), d.refusesComments()))
                .read(s -> new Header(s.text, s.lines, s.names, s.namesRow, Boolean.TRUE.equals(s.refusesComments)));
        json.map(UnsortedLines.class, LinesV2.class)
                .write(d -> new LinesV2(d.top(), d.footer(), d.footerRows()))
                .read(s -> new UnsortedLines(s.top, s.footer, s.footerRows));
    }

    private static OptionsV2 write(ReadOptions d) {
        return new OptionsV2(
                d.keys(),
                d.format(),
                d.detectsTables(),
                d.charset(),
                d.nulTerminated(),
                d.delimiter(),
                d.quoted(),
                d.escape(),
                d.header(),
                d.headerRows(),
                d.footerRows(),
                d.comment(),
                d.root(),
                d.uniqueKeys(),
                d.invalid() == OnInvalid.LAST,
                flag(d.invalid() == OnInvalid.DROP),
                flag(d.needsSecondSort()),
                flag(d.presorted()));
    }

    private static ReadOptions read(OptionsV2 s) {
        return new ReadOptions(
                markGroupOnly(s.keys, s.groupOnly, s.uniqueKeys, KeySpec::asGroupOnly),
                s.format,
                Boolean.TRUE.equals(s.detectsTables),
                s.charset,
                Boolean.TRUE.equals(s.nulTerminated),
                s.delimiter,
                s.quoted,
                s.escape,
                s.header,
                s.headerRows,
                s.footerRows,
                s.comment,
                s.root,
                s.uniqueKeys,
                onInvalid(s.keepInvalid, s.dropInvalid),
                Boolean.TRUE.equals(s.presorted));
    }

    private static LayoutV2 write(Layout d) {
        return new LayoutV2(
                d.dialect(),
                d.header(),
                d.keys(),
                d.uniqueKeys(),
                d.invalid() == OnInvalid.LAST,
                d.fieldsSeen(),
                flag(d.invalid() == OnInvalid.DROP),
                flag(d.groupOnlyKeys() > 0),
                flag(d.presorted()));
    }

    private static Layout read(LayoutV2 s) {
        List<SortKey> keys = markGroupOnly(
                s.keys, s.groupOnly, s.uniqueKeys, key -> new SortKey(key.spec().asGroupOnly(), key.inferred()));
        return new Layout(
                s.dialect,
                s.header,
                keys,
                s.uniqueKeys,
                onInvalid(s.keepInvalid, s.dropInvalid),
                Boolean.TRUE.equals(s.presorted),
                s.fieldsSeen);
    }

    /** A flag that is not set is left out. */
    private static @Nullable Boolean flag(boolean set) {
        return set ? true : null;
    }

    private static OnInvalid onInvalid(boolean keep, @Nullable Boolean drop) {
        return Boolean.TRUE.equals(drop) ? OnInvalid.DROP : keep ? OnInvalid.LAST : OnInvalid.FAIL;
    }

    private static <K> List<K> markGroupOnly(
            List<K> keys, @Nullable Boolean groupOnly, int uniqueKeys, UnaryOperator<K> mark) {
        int marked = Boolean.TRUE.equals(groupOnly) ? uniqueKeys : 0;
        return Stream.concat(
                        keys.stream().limit(marked).map(mark), keys.stream().skip(marked))
                .toList();
    }
}
