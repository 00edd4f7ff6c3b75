package io.github.pqtls.internal.evidence;

import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Writes maps, lists, strings, numbers and booleans as indented JSON in ASCII, to spare the client a dependency. */
final class Json {
    private final StringBuilder out = new StringBuilder();

    private Json() {}

    static String write(Object value) {
        Json json = new Json();
        json.value(value, "\n");
        return json.out.append('\n').toString();
    }

    private void value(Object value, String newLine) {
        if (value instanceof Map<?, ?> map) {
            members('{', map.entrySet(), '}', newLine);
        } else if (value instanceof List<?> list) {
            members('[', list, ']', newLine);
        } else if (value instanceof Map.Entry<?, ?> field) {
            string(field.getKey().toString());
            out.append(": ");
            value(field.getValue(), newLine);
        } else if (value instanceof String text) {
            string(text);
        } else {
            out.append(value);
        }
    }

    private void members(char open, Collection<?> members, char close, String newLine) {
        String inner = newLine + "  ";
        String separator = "";
        out.append(open);
        for (Object member : members) {
            out.append(separator).append(inner);
            value(member, inner);
            separator = ",";
        }
        out.append(members.isEmpty() ? "" : newLine).append(close);
    }

    private void string(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
