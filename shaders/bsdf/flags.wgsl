// The kinds of lobe, and the two ways in which a path can be traced.

// A set of lobes is the union of these bits, and a sample names one of them. A delta lobe sends light in one
// direction only, as a mirror does: it can be sampled, but evaluates to zero in any direction that is given.
const DIFFUSE_REFLECTION: u32 = 1u;
const GLOSSY_REFLECTION: u32 = 2u;
const GLOSSY_TRANSMISSION: u32 = 4u;
const DELTA_REFLECTION: u32 = 8u;
const DELTA_TRANSMISSION: u32 = 16u;
const DIFFUSE_TRANSMISSION: u32 = 32u;
const GLOSSY: u32 = GLOSSY_REFLECTION | GLOSSY_TRANSMISSION;
const DELTA: u32 = DELTA_REFLECTION | DELTA_TRANSMISSION;
const TRANSMISSION: u32 = DIFFUSE_TRANSMISSION | GLOSSY_TRANSMISSION | DELTA_TRANSMISSION;

// Transport modes. A path from the camera gathers radiance, and one from a light gathers importance. Refraction
// squeezes radiance into a narrower cone, which scales it by the squared index ratio, and leaves importance as it is:
// Veach, "Robust Monte Carlo Methods for Light Transport Simulation" (1997), section 5.2.
const RADIANCE_TRANSPORT: u32 = 0u;
const IMPORTANCE_TRANSPORT: u32 = 1u;
