package io.github.pqtls.cli.text;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.AbstractList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** Prints JSON in ASCII, which reads the same in every locale, and holds none of the control characters that Gson lets through. */
public final class AsciiJson {
    private static final Gson GSON = new GsonBuilder()
            .serializeNulls()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .create();

    private AsciiJson() {}

    /** The text is never held whole. */
    public static void print(PrintWriter out, Object value) {
        GSON.toJson(value, new Writer() {
            @Override
            public void write(char[] text, int offset, int length) {
                for (int i = offset; i < offset + length; i++) {
                    if (text[i] > '~') {
                        out.print("\\u" + HexFormat.of().toHexDigits(text[i]));
                    } else {
                        out.write(text[i]);
                    }
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        out.println();
    }

    /** A list whose elements are made as they are printed, so that a long one needs little memory. */
    public static <T> List<Object> each(List<T> items, Function<T, Object> json) {
        return new Mapped<>(items, json);
    }

    /** Gson would print an anonymous class as null. */
    private static final class Mapped<T> extends AbstractList<Object> {
        private final List<T> items;
        private final Function<T, Object> json;

        Mapped(List<T> items, Function<T, Object> json) {
            this.items = items;
            this.json = json;
        }

        @Override
        public Object get(int index) {
            return json.apply(items.get(index));
        }

        @Override
        public int size() {
            return items.size();
        }
    }
}
