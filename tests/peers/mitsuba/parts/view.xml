<scene version="3.0.0">
  <default name="filter" value="box"/>
  <default name="depth" value="8"/>
  <default name="integrator" value="path"/>
  <integrator type="$integrator"><integer name="max_depth" value="$depth"/></integrator>
  <sensor type="perspective">
    <float name="fov" value="42"/>
    <transform name="to_world"><lookat origin="0.5, 2.5, 5" target="0, 0.7, 0" up="0, 1, 0"/></transform>
    <film type="hdrfilm">
      <integer name="width" value="48"/><integer name="height" value="32"/><rfilter type="$filter"/>
    </film>
  </sensor>
</scene>
