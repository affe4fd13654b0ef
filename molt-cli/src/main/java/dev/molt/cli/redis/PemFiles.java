package dev.molt.cli.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.cli.terminal.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;

/** Reads certificates and keys from the files that {@code redis-cli} takes. */
public final class PemFiles {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

  private PemFiles() {}

  public static TrustManagerFactory trust(Path file) {
    try {
      KeyStore store = emptyStore();
      for (Certificate certificate : certificates(file)) {
        store.setCertificateEntry("authority-" + store.size(), certificate);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      return trust;
    } catch (GeneralSecurityException | IOException e) {
      throw Failure.usage(file + " holds no certificate in PEM format.");
    }
  }

  public static KeyManagerFactory identity(Path certificateFile, Path keyFile) {
    Matcher pem = KEY.matcher(new String(read(keyFile), UTF_8));
    if (!pem.find()) {
      throw Failure.usage(
          keyFile
              + " holds no unencrypted PKCS #8 key. Convert it: openssl pkcs8 -topk8 -nocrypt -in FILE");
    }
    try {
      Certificate[] chain = certificates(certificateFile);
      PrivateKey key =
          KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
      KeyStore store = emptyStore();
      store.setKeyEntry("client", key, new char[0], chain);
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      return keys;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw Failure.usage(
          certificateFile
              + " and "
              + keyFile
              + " are not a certificate and its key in PEM format.");
    }
  }

  private static Certificate[] certificates(Path file) throws CertificateException {
    var found =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(read(file)));
    if (found.isEmpty()) {
      throw new CertificateException("empty");
    }
    return found.toArray(new Certificate[0]);
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw Failure.usage("Cannot read " + file + " (" + e.getClass().getSimpleName() + ").");
    }
  }
}
