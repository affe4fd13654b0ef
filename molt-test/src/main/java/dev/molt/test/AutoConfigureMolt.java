package dev.molt.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a test slice, a {@code SpringBootTest} or a plain Spring test a Molt in the process. It
 * takes the place of the application's cache manager, and is emptied before each test.
 *
 * <pre>{@code
 * @DataJpaTest
 * @AutoConfigureMolt
 * @Import(Catalog.class)
 * class CatalogTest {
 *   @Autowired CacheAssertions caches;
 * }
 * }</pre>
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface AutoConfigureMolt {}
