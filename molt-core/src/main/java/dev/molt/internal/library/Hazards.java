package dev.molt.internal.library;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The classes that encoding does not allow. Read from forged bytes, each can run code, open a
 * connection, or read further objects where the allow-list does not see them.
 */
public final class Hazards {
  private static final List<String> SUPERTYPES =
      List.of(
          "java.lang.ClassLoader",
          "java.lang.Thread",
          "java.lang.reflect.InvocationHandler",
          "java.lang.reflect.Member",
          "java.rmi.MarshalledObject",
          "java.rmi.Remote",
          "java.security.SignedObject",
          "javax.crypto.SealedObject",
          "javax.naming.Context",
          "javax.naming.Reference",
          "javax.naming.Referenceable",
          "javax.sql.CommonDataSource",
          "javax.sql.RowSet",
          "javax.xml.transform.Templates",
          "groovy.lang.Closure",
          "clojure.lang.AFunction",
          "org.aopalliance.aop.Advice",
          "org.springframework.aop.Advisor",
          "org.springframework.aop.TargetSource",
          "org.springframework.beans.factory.BeanFactory",
          "org.springframework.beans.factory.ObjectFactory",
          "org.springframework.transaction.TransactionManager");

  private static final Pattern NAMES =
      Pattern.compile(
          "(java\\.lang\\.invoke|java\\.rmi\\.server|sun\\.rmi|com\\.sun\\.jndi|javax\\.management"
              + "|javax\\.swing|bsh|org\\.python|org\\.mozilla\\.javascript|com\\.mchange"
              + "|org\\.codehaus\\.groovy\\.runtime|org\\.springframework\\.aop"
              + "|org\\.hibernate\\.(engine|property|tuple)"
              + "|org\\.apache\\.commons\\.(beanutils2?|fileupload2?|collections4?\\.functors)"
              + ")\\..*");

  private Hazards() {}

  public static boolean contains(Class<?> type) {
    return NAMES.matcher(type.getName()).matches()
        || SUPERTYPES.stream().anyMatch(name -> Reflection.isA(type, name));
  }
}
