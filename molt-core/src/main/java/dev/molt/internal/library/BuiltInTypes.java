package dev.molt.internal.library;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The JDK and library classes that Molt knows by name. Those that it {@link #contains} are allowed
 * without a setting: each holds data and does nothing else when it is read.
 */
public final class BuiltInTypes {
  /**
   * A package and then patterns of its classes, whose nested classes count too. The locks are the
   * superclasses of the segments in ConcurrentHashMap's serial form.
   */
  private static final String TABLE =
      """
      java.lang Object Class String Boolean Character Number Byte Short Integer Long Float Double \
        Enum Record Comparable CharSequence StringBuilder StringBuffer
      java.io Serializable File
      java.math \\w+
      java.net URI URL InetAddress Inet4Address Inet6Address (Inet)?SocketAddress
      java.sql Date Time Timestamp
      java.time (?!Clock|InstantSource)\\w+
      java.time.chrono \\w+
      java.time.temporal ChronoUnit ChronoField ValueRange WeekFields
      java.util UUID Currency Locale Date Calendar GregorianCalendar TimeZone SimpleTimeZone \
        BitSet Optional(Int|Long|Double)? Collection List Set Map ArrayList LinkedList Vector \
        Stack ArrayDeque PriorityQueue Arrays Comparators (Linked|Identity)?HashMap \
        (Linked)?HashSet TreeMap TreeSet Hashtable Properties EnumMap (Regular|Jumbo)?EnumSet \
        AbstractMap Collections ImmutableCollections CollSer KeyValueHolder
      java.util.concurrent ConcurrentHashMap ConcurrentSkipList(Map|Set) TimeUnit \
        ConcurrentLinked(Queue|Deque) CopyOnWriteArray(List|Set)
      java.util.concurrent.atomic Atomic(Boolean|Integer|Long|Reference)
      java.util.concurrent.locks ReentrantLock Abstract(Queued|Ownable)Synchronizer
      java.util.regex Pattern
      javax.xml.namespace QName
      com.sun.org.apache.xerces.internal.jaxp.datatype XMLGregorianCalendarImpl
      com.fasterxml.jackson.databind.node NodeSerialization
      tools.jackson.databind.node NodeSerialization
      sun.nio.cs UTF_\\w+ ISO_8859_\\d+ US_ASCII MS\\d+
      sun.nio.fs (Unix|Windows)Path
      sun.util.calendar ZoneInfo
      org.springframework.cache.interceptor SimpleKey
      org.springframework.cache.support NullValue
      org.springframework.data.domain PageImpl SliceImpl Chunk (Abstract)?PageRequest Unpaged Sort \
        Range Limit (Keyset|Offset)ScrollPosition ScrollPosition
      org.springframework.data.geo Point Distance Metrics Box Circle Polygon
      org.springframework.data.util Pair
      org.springframework.data.web PagedModel
      org.springframework.http ResponseEntity HttpEntity (ReadOnly)?HttpHeaders HttpStatus \
        DefaultHttpStatusCode HttpMethod MediaType ProblemDetail
      org.springframework.util LinkedMultiValueMap MultiValueMapAdapter MimeType \
        LinkedCaseInsensitiveMap UnmodifiableMultiValueMap
      org.springframework.util.unit DataSize
      org.springframework.security.core.userdetails User
      org.springframework.security.core.authority (Simple|Factor)GrantedAuthority
      org.springframework.security.authentication (Abstract|UsernamePassword)AuthenticationToken
      org.hibernate.collection.spi \\w*Persistent\\w+
      org.hibernate.collection.internal \\w*Persistent\\w+
      org.hibernate.proxy AbstractSerializableProxy HibernateProxy ProxyConfiguration
      org.hibernate.proxy.pojo.bytebuddy SerializableProxy
      com.google.common.base Optional Present Absent
      com.google.common.collect \\w*Immutable\\w+ \\w*Multi(map|set) \\w*BiMap \\w*Table \
        ArrayListMultimapGwtSerializationDependencies \\w*MultimapGwtSerializationDependencies \
        Range Cut BoundType RangeGwtSerializationDependencies (Natural|ReverseNatural)Ordering
      com.google.protobuf ByteString Timestamp Duration Any Empty Struct ListValue FieldMask \
        \\w*Value
      kotlin Pair Triple InitializedLazyImpl Unit UByte UShort UInt ULong
      kotlin.ranges (Int|Long|Char)(Range|Progression)
      """;

  private static final Pattern NAMES =
      Pattern.compile(TABLE.lines().map(BuiltInTypes::patternOf).collect(Collectors.joining("|")));

  private static final Pattern FRAMEWORK =
      Pattern.compile(
          "(javax|jakarta|kotlinx?|scala|groovy|clojure|reactor|com\\.(google|fasterxml|zaxxer|mchange)"
              + "|tools\\.jackson|io\\.(netty|lettuce|micrometer|reactivex)|ch\\.qos"
              + "|org\\.(springframework(?!\\.samples)|hibernate|apache|codehaus|jboss|eclipse|slf4j)"
              + ")\\..*");
  private static final Pattern IMMUTABLE_CONTAINER =
      Pattern.compile(
          "java\\.util\\.(ImmutableCollections\\$(List|Set|Map)(1|12|N)"
              + "|Collections\\$(Empty|Singleton)(List|Set|Map))"
              + "|com\\.google\\.common\\.collect\\.(Regular|Singleton)Immutable(List|Set|Map|BiMap)"
              + "|kotlin\\.collections\\.Empty(List|Set|Map)");
  private static final List<String> PLAIN_PACKAGES =
      List.of(
          "java.",
          "com.google.common.collect.",
          "com.google.protobuf.",
          "kotlin.collections.",
          "org.hibernate.collection.",
          "org.springframework.util.");

  private BuiltInTypes() {}

  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  public static boolean contains(String className) {
    return NAMES.matcher(className).matches();
  }

  /** Says whether a class has neighbours in its package that do far more than hold data. */
  public static boolean isOfFramework(Class<?> type) {
    return FRAMEWORK.matcher(type.getName()).matches();
  }

  /** Unmodifiable views do not count: a value may hold the collection behind them too. */
  public static boolean isImmutableContainer(Class<?> type) {
    return IMMUTABLE_CONTAINER.matcher(type.getName()).matches();
  }

  /** Says whether a container may come back as another of its library's implementations. */
  public static boolean isInterchangeable(Class<?> type) {
    return type.getName().startsWith("com.google.common.") || contains(type.getName());
  }

  /** Says whether the first type argument of an iterable class is that of its elements. */
  public static boolean isPage(Class<?> type) {
    return type.getName().startsWith("org.springframework.data.domain.");
  }

  /** A bag is a list whose order the database picks. */
  public static boolean isBag(Class<?> type) {
    return type.getName().endsWith("PersistentBag");
  }

  /** Says whether a key that was taken apart has fields only to hold those parts. */
  public static boolean isOnlyItsParts(Object key) {
    String name = key.getClass().getName();
    return PLAIN_PACKAGES.stream().anyMatch(name::startsWith)
        || (name.startsWith("org.springframework.")
            && !(key instanceof Collection || key instanceof Map));
  }

  private static String patternOf(String row) {
    String[] fields = row.split(" +", 2);
    return Pattern.quote(fields[0] + ".")
        + "("
        + fields[1].replaceAll(" +", "|")
        + ")(\\$[\\w$]+)?";
  }
}
