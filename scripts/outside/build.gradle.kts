// The shop as a project of its own. scripts/fit puts the README's dependency at the mark.
plugins { application }

repositories {
  mavenCentral()
  mavenLocal { content { includeGroup("dev.molt") } }
}

dependencies {
  // MOLT
  implementation(platform("org.springframework.boot:spring-boot-dependencies:BOOT_VERSION"))
  for (starter in listOf("web", "data-jpa", "data-redis", "actuator", "validation")) {
    implementation("org.springframework.boot:spring-boot-starter-$starter")
  }
  runtimeOnly("com.h2database:h2")
}

application { mainClass = "dev.molt.shop.ShopApplication" }

tasks.withType<JavaCompile> { options.compilerArgs.add("-parameters") }
