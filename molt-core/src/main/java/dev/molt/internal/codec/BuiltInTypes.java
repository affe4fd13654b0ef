package dev.molt.internal.codec;

import java.util.regex.Pattern;

/**
 * The JDK and library classes that are allowed without a setting. Each holds data and does nothing
 * else when it is read. They are matched by name, so that no other class is even loaded.
 */
final class BuiltInTypes {
  private static final String NESTED = "(\\$[\\w$]+)?";

  private static final Pattern NAMES =
      Pattern.compile(
          String.join(
              "|",
              in(
                  "java.lang",
                  "Object|Class|String|Boolean|Character|Number|Byte|Short|Integer|Long|Float"
                      + "|Double|Enum|Record|Comparable|CharSequence|StringBuilder|StringBuffer"),
              in("java.io", "Serializable|File"),
              in("java.math", "\\w+"),
              in("java.net", "URI|URL|InetAddress|Inet4Address|Inet6Address|(Inet)?SocketAddress"),
              in("java.sql", "Date|Time|Timestamp"),
              in("java.time", "(?!Clock|InstantSource)\\w+"),
              in("java.time.chrono", "\\w+"),
              in("java.time.temporal", "ChronoUnit|ChronoField|ValueRange|WeekFields"),
              in(
                  "java.util",
                  "UUID|Currency|Locale|Date|Calendar|GregorianCalendar|TimeZone"
                      + "|SimpleTimeZone|BitSet|Optional(Int|Long|Double)?|Collection|List|Set|Map"
                      + "|ArrayList|LinkedList|Vector|Stack|ArrayDeque|PriorityQueue|Arrays|Comparators"
                      + "|(Linked|Identity)?HashMap|(Linked)?HashSet|TreeMap|TreeSet|Hashtable|Properties"
                      + "|EnumMap|(Regular|Jumbo)?EnumSet|AbstractMap|Collections|ImmutableCollections"
                      + "|CollSer|KeyValueHolder"),
              in(
                  "java.util.concurrent",
                  "ConcurrentHashMap|ConcurrentSkipList(Map|Set)|TimeUnit"
                      + "|ConcurrentLinked(Queue|Deque)|CopyOnWriteArray(List|Set)"),
              in("java.util.concurrent.atomic", "Atomic(Boolean|Integer|Long|Reference)"),
              // The superclass of the segments in ConcurrentHashMap's serial form.
              in(
                  "java.util.concurrent.locks",
                  "ReentrantLock|Abstract(Queued|Ownable)Synchronizer"),
              in("java.util.regex", "Pattern"),
              in("javax.xml.namespace", "QName"),
              in("com.sun.org.apache.xerces.internal.jaxp.datatype", "XMLGregorianCalendarImpl"),
              in("com.fasterxml.jackson.databind.node", "NodeSerialization"),
              in("tools.jackson.databind.node", "NodeSerialization"),
              in("sun.nio.cs", "UTF_\\w+|ISO_8859_\\d+|US_ASCII|MS\\d+"),
              in("sun.nio.fs", "(Unix|Windows)Path"),
              in("sun.util.calendar", "ZoneInfo"),
              in("org.springframework.cache.interceptor", "SimpleKey"),
              in("org.springframework.cache.support", "NullValue"),
              in(
                  "org.springframework.data.domain",
                  "PageImpl|SliceImpl|Chunk|(Abstract)?PageRequest"
                      + "|Unpaged|Sort|Range|Limit|(Keyset|Offset)ScrollPosition|ScrollPosition"),
              in("org.springframework.data.geo", "Point|Distance|Metrics|Box|Circle|Polygon"),
              in("org.springframework.data.util", "Pair"),
              in("org.springframework.data.web", "PagedModel"),
              in(
                  "org.springframework.http",
                  "ResponseEntity|HttpEntity|(ReadOnly)?HttpHeaders"
                      + "|HttpStatus|DefaultHttpStatusCode|HttpMethod|MediaType|ProblemDetail"),
              in(
                  "org.springframework.util",
                  "LinkedMultiValueMap|MultiValueMapAdapter|MimeType"
                      + "|LinkedCaseInsensitiveMap|UnmodifiableMultiValueMap"),
              in("org.springframework.util.unit", "DataSize"),
              in("org.springframework.security.core.userdetails", "User"),
              in("org.springframework.security.core.authority", "(Simple|Factor)GrantedAuthority"),
              in(
                  "org.springframework.security.authentication",
                  "(Abstract|UsernamePassword)AuthenticationToken"),
              in("org.hibernate.collection.spi", "\\w*Persistent\\w+"),
              in("org.hibernate.collection.internal", "\\w*Persistent\\w+"),
              in(
                  "org.hibernate.proxy",
                  "AbstractSerializableProxy|HibernateProxy|ProxyConfiguration"),
              in("org.hibernate.proxy.pojo.bytebuddy", "SerializableProxy"),
              in("com.google.common.base", "Optional|Present|Absent"),
              in(
                  "com.google.common.collect",
                  "\\w*Immutable\\w+|\\w*Multi(map|set)|\\w*BiMap"
                      + "|\\w*Table|ArrayListMultimapGwtSerializationDependencies"
                      + "|\\w*MultimapGwtSerializationDependencies|Range|Cut|BoundType"
                      + "|RangeGwtSerializationDependencies|(Natural|ReverseNatural)Ordering"),
              in(
                  "com.google.protobuf",
                  "ByteString|Timestamp|Duration|Any"
                      + "|Empty|Struct|ListValue|FieldMask|\\w*Value"),
              in("kotlin", "Pair|Triple|InitializedLazyImpl|Unit|UByte|UShort|UInt|ULong"),
              in("kotlin.ranges", "(Int|Long|Char)(Range|Progression)"),
              "java\\.lang\\.String\\$CaseInsensitiveComparator",
              Pattern.quote(BuiltInTypes.class.getPackageName() + ".StandIn")));

  private BuiltInTypes() {}

  static boolean contains(String className) {
    return Containers.isKnown(className) || NAMES.matcher(className).matches();
  }

  private static String in(String packageName, String classes) {
    return Pattern.quote(packageName + ".") + "(" + classes + ")" + NESTED;
  }
}
